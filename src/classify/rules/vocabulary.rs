//! Groups of terms that several rows share.

pub const MODEL: &str = "model|modelid|llm|deployment|模型";

pub const KEY: &str = "api key|openai api key|api token|access key|secret key|subscription key|app key|auth key|密钥|\
    秘钥";

pub const MISSING: &str = "not found|cannot find|does not exist|no such|nonexistent|不存在|找不到|未找到";

pub const INVALID: &str = "invalid|is not a valid|not correct|incorrect|wrong|illegal|无效|不正确|非法|不合法|有误";

pub const UNSET: &str = "missing|not set|unset|not configured|not properly configured|not provided|not specified|\
    required|must be set|must be provided|empty|未配置|没有配置|未设置|没有设置|未提供|缺少|缺失|为空";

pub const UNSUPPORTED: &str = "not supported|unsupported|only supports|no longer supported|not compatible|incompatible|\
    不支持";

pub const TOO_MUCH: &str = "exceeded|too long|too large|too big|too many|longer than|larger than|greater than|overflow|\
    超过|超出|超限|过长|太长|超长|过大|太大|过多";

pub const USED_UP: &str = "exceeded|exhausted|reached|hit|used up|used all|out of|insufficient|not enough|depleted|\
    用完|用尽|耗尽|耗完|不足|达到|上限|超出|超过|超限";

pub const EXPIRED: &str = "expired|revoked|no longer valid|过期|失效";

pub const DENIED: &str = "not allowed|not permitted|not authorized|no access|no permission|does not have permission|\
    access denied|无权|没有权限|无权限|权限不足";

pub const LOCAL_SERVER: &str = "ollama|chatollama|lm studio|llama cpp|llama server|xinference|local model|本地模型";

pub const NO_CONNECTION: &str = "refused|econnrefused|cannot connect|not connected|cannot establish|cannot reach|\
    not running|not responding|not started|unreachable|connection error|connect error|connection failed|\
    connection attempts failed|issue connecting|error connecting|fetch failed|cannot fetch|10061|拒绝|无法连接|\
    连接失败|未启动";
