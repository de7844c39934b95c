//! Words in Spanish, Portuguese, French, Italian, German, Russian, Japanese and Korean, with a few in Arabic and Turkish.
//! Most join the rows of the other tables, so an error may mix languages. The complaints are in `vocabulary`.

use super::vocabulary::*;
use crate::classify::row::{Row, rows};
use crate::decode::Clue::*;

pub const BOT: &str = "robô|робот|капч*|inusual|inhabituel*|incomum|ungewöhnlich*|verdächtig*|sospechos*|подозрит*|\
    異常なアク|비정상적";
pub const BUSY: &str = "sobrecarg*|überlastet|перегружен|混み合|mantenimiento|manutenção|wartung*|технические работы|\
    メンテナンス|점검|원활하지";
pub const CERTIFICATE: &str = "certificat*|certificado|zertifikat*|сертификат|証明書|인증서";
pub const CODE: &str = "código|コード|인증번호|인증 코드";
pub const DECLINED: &str = "rechaz*|recusad*|refusé|abgelehnt|fehlgeschlagen|отклонен|拒否|失敗|거절|결제 실패|\
    결제에 실패";
pub const DUPLICATE: &str = "ya existe|ya registr*|ya en uso|já existe|já cadastr*|já em uso|déjà|già|bereits|\
    уже существует|уже зарегистрирован|уже используется|既に|すでに|이미 존재|이미 사용|이미 가입|이미 등록|중복|\
    уже занят";
pub const FILE: &str = "archivo|arquivo|fichier|datei*|imagem|файл*|ファイル|画像|파일";
pub const FILTERED: &str = "inapropiad*|unangemessen*|安全上|不適切|부적절|política de contenido|política de conteúdo|\
    нарушает";
pub const IN_USE: &str = "otro proceso|outro processo|autre processus|anderen prozess|другим процессом|別のプロセス|\
    다른 프로세스";
pub const LIMIT: &str = "cuota|cota|kontingent|лимит|квот*|制限|한도|제한|할당량|الحد|حد";
pub const LINK: &str = "enlace|lien|convite|ссылка|リンク|링크";
pub const NOT_INSTALLED: &str = "comando interno|commande interne|внутренней или|내부 또는 외부|no instalad*|\
    não instalad*|n pas installé|nicht installiert|インストールさ|설치되";
pub const NOT_PRIVATE: &str = "no privada|não particular|pas privée|nicht privat";
pub const OUTDATED: &str = "desatualiz*|desactualiz*|obsolet*|veraltet*|устарел|古い|업데이트해";
pub const PASSWORD: &str = "contraseña|senha|mot de passe|passwort|пароль|パスワード|비밀번호|şifre*|credenci*|\
    identifiant|zugangsdaten";
pub const PAYMENT: &str = "tarjeta|cartão|carte bancaire|kreditkarte|pago|pagament*|paiement|zahlung*|платеж|оплата|\
    カード|決済|카드|결제";
pub const PERIOD: &str = "diario|diária|mensual|mensal|hoy|hoje|journalier|quotidien|par jour|pro tag|täglich*|tages*|\
    heute|дневной|суточный|сегодня|1日|本日|일일|오늘|اليومي";
pub const PERMISSION: &str = "permiso|permissão|permesso|droits|berechtigung*|bloquead*|bloqué|suspend*|gesperrt|\
    заблокирован|차단|yetki*|keinen zugriff|pas accès";
pub const REGION: &str = "país|paese|votre pays|land|região|регион|вашей стране|地域|국가|지역";
pub const REQUIRED: &str = "obligat*|obrigat*|erforderlich|обязат*|必須|必要です|入力してく|필수|입력해|requier*|\
    requerid*|requis|necessári*|требуется|필요합";
pub const SERVER_FAULT: &str = "error interno|erro interno|erreur interne|interner fehler|serverfehler|\
    error del servidor|erro no servidor|внутренняя ошибка|ошибка сервера|内部エラー|サーバーエラー|システムエラー|\
    서버 오류|내부 오류|erro do servidor|erreur du serveur";
pub const SUBSCRIPTION: &str = "suscripción|assinatura|abonnement|licencia|licença|lizenz|подписка|лицензия|ライセンス|\
    구독|licence|라이선스|プラン";
pub const TIMEOUT: &str = "tiempo de espera|tempo limite|tempo esgotado|délai d'attente|délai dépassé|\
    zeitüberschreitung|zeitlimit|время ожидания|тайм-аут|таймаут|タイムアウト|시간 초과|타임아웃|مهلة|المهلة|\
    zaman aşım*|demorou muito";
pub const TOKEN: &str = "token|jeton|authentifizierung|autentica*|токен|トークン|토큰";
pub const UNAVAILABLE: &str = "indispon*|no dispon*|não dispon*|nicht verfügbar|nicht erreichbar|недоступ*|利用できま|\
    利用いただけ|이용할 수 없|사용할 수 없";
pub const VERSION: &str = "versão|aplicativo|aplicación|версия|приложение|バージョン|アプリ|버전|앱";

const REQUESTS: &str = "solicit*|peticiones|intentos|consultas|requisi*|requêtes|tentativ*|richieste|anfrage*|versuche|\
    запросов|попыток|действий|リクエスト|回数|요청|시도|호출|الطلبات|طلبات|istek|deneme*";

/// The causes that English says in fixed phrases.
#[rustfmt::skip]
pub const ROWS: &[Row] = rows! {
    "languages.session" => SessionExpired {
        phrases: "reconnectez-vous|vous reconnecter|être connecté|sich erneut an|debes iniciar sesión|estar logado|\
            авторизоваться|erneut anmelden|abgemeldet|sessione scaduta|vuelve a iniciar sesión|login novamente|\
            войдите снова|再ログイン|다시 로그인|로그인이 필요|ログインが必要|требуется авторизация|não autenticado|\
            no autenticado|nicht angemeldet|ログインしてく",
        terms: ["sesión|sessão|votre session|sitzung|anmeldung|authentifizierung|сессия|сеанса|セッション|세션|الجلسة|\
            oturum*|токена|トークン|토큰|jeton", (EXPIRED, "finalizado|タイムアウト|切れ")],
        within: 5,
    } "Tu sesión ha caducado";
    "languages.length" => ContextLength {
        terms: ["mensaje|mensagem|nachricht|contexto|kontext*|conversación|conversa|сообщение|контекст|メッセージ|入力|\
            コンテキスト|메시지|입력|컨텍스트|الرسالة|トークン|토큰", (TOO_MUCH, "한도")],
        within: 3,
        veto_clues: [OrdinaryRefusal],
    } "Die Nachricht ist zu lang";
    "languages.rate" => RateLimit {
        phrases: "слишком часто|レート制限|분당|límite de velocidad|limite de taxa|limite de débit|ratenlimit|\
            anfragelimit",
        terms: [(LIMIT, "limite|上限|demasiadas|muitas|trop de|tropp*|zu viele|слишком много|多すぎ|集中|너무 많|كثير*|\
            çok fazla"),
            REQUESTS],
        within: 5,
    } "Zu viele Anfragen";
    "languages.quota" => Quota {
        terms: [(LIMIT, "limite de|limite di|上限|限制|saldo|crédito|fondos|solde|guthaben|баланс|средств|残高|\
            クレジット|잔액|크레딧|الرصيد"), (USED_UP, "superado")],
        within: 5,
    } "Недостаточно средств";
    "languages.network" => Network {
        phrases: "error de red|erro de rede|erreur réseau|netzwerk*|connexion internet|errore di rete|インターネット|\
            接続エラー|인터넷 연결|verbindungsfehler|internetverbindung|ошибка сети|сетевая|ネットワーク|通信エラー|\
            通信に失敗|네트워크|الشبكة|host remoto|nom distant|hôte distant|serveur distant|remotehost|remotename|\
            host desconocido|удаленный хост|원격 호스트",
        terms: ["conex*|conectar*|connexion|connecter au|connessione|verbindung|соединение|подключение|интернет|接続|\
            연결|الاتصال|bağlantı*", "error|erro|erreur|no|not|sin|sem|falha|fallit*|fechada|recusada|perdid*|perdue|\
            échou*|réinitialisée|vérifiez|aucune|nenhuma|keine|geschlossen|fehlgeschlagen|unterbrochen|ошибка|нет|\
            разорвано|できません|失敗|切断|실패|수 없|끊|فشل|تعذر|거부|못했|拒否|kurulamadı"],
        within: 5,
    } "Не удалось установить соединение";
};
