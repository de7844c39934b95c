//! Groups of terms that several rows share: English and Chinese first, then the languages of `languages`.

pub const MODEL: &str = "model|modelid|llm|api deployment|模型|modelo|modell*|модель|モデル|모델";

pub const KEY: &str = "api key|api token|access key|secret key|subscription key|app key|auth key|密钥|秘钥|clave api|\
    clave de api|chave api|chave de api|chave da api|clé api|chiave api|api schlüssel|api ключ|ключ api|apiキー|api 키|\
    인증키|مفتاح";

pub const MISSING: &str = "not found|cannot find|does not exist|no such|不存在|找不到|未找到|no encontr*|não encontr*|\
    no existe|n existe pas|inexist*|introuvable|pas trouv*|non trova*|nicht gefunden|existiert nicht|не найд*|не найти|\
    не существует|見つかり|見つから|存在しませ|存在しな|찾을 수 없|존재하지|no encuentra|n existe plus|non esiste";

pub const INVALID: &str = "is not a valid|not correct|wrong|illegal|无效|不正确|非法|有误|invalid*|incorre*|não válido|\
    no válida|no válido|errad*|errat*|ungültig*|falsch*|неверный|некорректный|неправильный|недействительный|無効|不正|\
    正しくあり|間違|유효하지|잘못|올바르지|일치하지|غير صالح|geçersiz|nicht gültig";

pub const UNSET: &str = "missing|not set|unset|not configured|not properly configured|not provided|not specified|\
    required|must be set|must be provided|empty|未配置|没有配置|未设置|未提供|缺少|缺失|为空|falta*|ausente|manquant*|\
    fehlt|не указан|не задан|отсутствует|設定されてい|未設定|설정되지|누락|mancant*|no configurad*|não configurad*|\
    nicht konfiguriert";

pub const UNSUPPORTED: &str = "not supported|unsupported|only supports|no longer supported|not compatible|incompatible|\
    不支持|non support*|no admit*|no compatible|no soporta*|não suporta*|pas pris en charge|nicht unterstützt|\
    не поддерживается|サポートされ|対応してい|지원하지|지원되지|prend pas en charge|unterstützt keine";

pub const TOO_MUCH: &str = "exceeded|too long|too large|too big|too many|longer than|larger than|greater than|overflow|\
    超过|超出|超限|过长|太长|过大|过多|exced*|supera|dépass*|übersch*|demasiado|muito long*|muito grande|trop|troppo|\
    zu lang|zu groß|превышен|слишком|超え|超過|すぎ|초과|너무|طويلة";

pub const USED_UP: &str = "exceeded|exhausted|reached|hit|used up|used all|out of|insufficient|not enough|depleted|\
    用完|用尽|耗尽|不足|达到|上限|超出|超过|超限|exced*|supera|dépass*|übersch*|alcanz*|atingi*|atteint*|raggiunt*|\
    erreicht|agotad*|esgot*|épuis*|aufgebraucht|insufici*|insuffis*|suficiente|превышен|исчерпан|достигнут|недостат*|\
    達し|超え|超過|초과|도달|부족|소진|تجاوز*";

pub const EXPIRED: &str = "expired|revoked|no longer valid|过期|失效|caduc*|vencid*|scadut*|abgelaufen|\
    nicht mehr gültig|истек*|истёк|просрочен|期限切れ|期限が過ぎ|만료|انتهت";

pub const DENIED: &str = "not allowed|not permitted|not authorized|no access|no permission|access denied|无权|没有权限|\
    权限不足|denegad*|negad*|negato|accès refusé|verweigert|no autoriz*|não autoriz*|pas autoris*|non autorizz*|\
    não permitid*|nicht erlaubt|nicht berechtigt|keine berechtigung|запрещен|отказано|недостаточно прав|нет прав|\
    нет доступа|権限|拒否|許可されてい|권한|거부|no permit*|нет разрешения|許可があり";

pub const LOCAL_SERVER: &str = "ollama|chatollama|lm studio|llama cpp|llama server|xinference|local model";

pub const NO_CONNECTION: &str = "refused|econnrefused|cannot connect|not connected|cannot establish|cannot reach|\
    not running|not responding|not started|unreachable|connection error|connect error|connection failed|\
    connection attempts failed|issue connecting|trouble connecting|error connecting|fetch failed|cannot fetch|10061|\
    拒绝|无法连接|连接失败|未启动|no conectar*|não conectar*|起動してい|не запущен|실행되고 있지";
