//! Subjects and complaints that several rows share. Each lists English, then Chinese, then the languages of `languages`
//! where one of their causes needs it.

use crate::classify::terms::{Term, list};

/// Names of two words that mean something else apart. A term matches such a name whole or not at all, so "car model"
/// is no language model and "case sensitive" no sensitive content.
pub const COMPOUNDS: &[Term] = list!(Words
    "car model|data model|model output|model file|model list|model configuration|model architecture|api version|\
    openai response|thinking type|tool error|error message|max retries|time limit|open files|image format|docker image|\
    git repository|upload session|page token|security policy|case sensitive|sensitive details|country code|\
    redirect loop|missing variable|such host|took too|expire soon|went wrong|deu errado"
);

pub const MODEL: &str = "model|model id|llm|api deployment|模型";

pub const KEY: &str = "api key|api token|access key|secret key|subscription key|auth key|\
    密钥|秘钥|\
    clave api|clave de api|chave api|chave de api|clé api|clé d'api|api schlüssel|api ключ|ключ api|\
    apiキー|api 키|인증키|مفتاح";

pub const FILE: &str = "file|file type|document|upload|attachment|文件|文档|附件";

pub const MEDIA: &str = "image|image_url|image format|photo|pdf|audio|video|mime type|media type|图片|图像";

pub const LOCAL_SERVER: &str = "ollama|chatollama|lm studio|llama cpp|llama server|xinference|local model";

/// A parser calls its input invalid, and its pieces tokens.
pub const PARSER: &str = "syntax error|unexpected token|at line";

pub const MISSING: &str = "not found|cannot find|cannot locate|does not exist|no such|no longer exists|\
    不存在|找不到|未找到|\
    no encontr*|não encontr*|no existe|n'existe pas|inexist*|introuvable|pas trouv*|nicht gefunden|existiert nicht|\
    не найд*|не найти|не существует|見つかり|見つから|存在しませ|찾을 수 없|존재하지|등록되지";

pub const INVALID: &str = "is not valid|not correct|wrong|illegal|invalid*|incorre*|\
    无效|不正确|非法|有误|\
    no válido|no válida|não válido|errad*|ungültig*|ungueltig*|falsch*|nicht gültig|недопустим|неверный|\
    некорректный|\
    неправильный|недействительный|無効|不正|正しくあり|正しくな|間違|유효하지|잘못|올바르지|일치하지|غير صالح|\
    غير صالحة";

pub const UNSET: &str = "missing|not set|unset|not configured|not properly configured|not provided|not specified|\
    not initialized|required|must be set|must be provided|empty|\
    未配置|没有配置|未设置|未提供|缺少|缺失|为空|\
    falta*|ausente|no configurad*|não configurad*|manquant*|fehlt|nicht konfiguriert|не указан|не задан|отсутствует|\
    設定されてい|未設定|未入力|설정되지|누락";

pub const UNSUPPORTED: &str = "not supported|unsupported|only supports|no longer supported|not compatible|incompatible|\
    不支持";

pub const TOO_MUCH: &str = "exceeded|too long|too large|too big|longer than|larger than|bigger than|\
    greater than|overflow|\
    超过|超出|超限|过长|太长|过大|过多|\
    exced*|supera|demasiado|muito long*|muito grande|maior|dépass*|trop|übersch*|zu lang|zu groß|превышен|\
    слишком длин*|слишком больш*|超え|超過|すぎ|초과|너무|طويلة";

pub const USED_UP: &str = "exceeded|exhausted|reached|hit|used up|used all|out of|insufficient|not enough|depleted|\
    用完|用尽|耗尽|不足|达到|上限|超出|超过|超限|\
    exced*|supera|alcanz*|agotad*|insufici*|suficiente|atingi*|esgot*|dépass*|atteint*|épuis*|insuffis*|übersch*|\
    erreicht|aufgebraucht|reicht nicht|превышен|исчерпан|достигнут|недостат*|не хватает|законч*|達し|\
    超え|超過|使い切|足り|초과|도달|부족|\
    모두 사용|تجاوز*|استنفد*";

pub const EXPIRED: &str = "expired|revoked|no longer valid|\
    过期|失效|\
    caduc*|vencid*|abgelaufen|nicht mehr gültig|истек*|истёк|просрочен|失効|期限切れ|期限が過ぎ|만료|\
    انتهت|منتهية";

pub const DENIED: &str = "not allowed|not permitted|not authorized|no access|no permission|access denied|\
    无权|没有权限|权限不足|\
    denegad*|no autoriz*|negad*|não autoriz*|accès refusé|pas autoris*|verweigert|\
    keine berechtigung|запрещен|отказано|нет доступа|権限|拒否|권한|거부";

pub const DISABLED: &str = "disabled|deactivated|suspended|blocked|禁用";

pub const NO_CONNECTION: &str = "refused|econnrefused|10061|cannot connect|not connected|cannot establish|cannot reach|\
    not reachable|unreachable|not running|not responding|not started|connection error|connect error|connection failed|\
    connection attempts failed|issue connecting|trouble connecting|error connecting|fetch failed|cannot fetch|\
    拒绝|无法连接|连接失败|未启动|\
    no conectar*|não conectar*|не запущен|起動してい|실행되고 있지";
