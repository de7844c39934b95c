//! Spanish, Portuguese, French, German, Russian, Japanese, Korean and Arabic, in that order. They have words only for
//! the causes that change what happens next: rate limit, quota, session, key, timeout, network and length. For any
//! other, the error's own sentence serves its reader. The complaints are in `vocabulary`, so languages may mix.

use super::vocabulary::*;
use crate::classify::row::{Row, rows};
use crate::decode::Clue::*;

// Subjects that join the English rows.

pub const LIMIT: &str = "cuota|cota|kontingent|лимит|квот*|ограничение|制限|回数|한도|제한|할당량|횟수|사용량|حد|حصة";

pub const PERIOD: &str = "mensual|hoy|diária|mensal|hoje|journalier|quotidien|par jour|pro tag|täglich*|tages*|heute|\
    monat*|дневной|сегодня|1日|本日|今月|月間|일일|오늘|하루|اليومي";

pub const PLAN: &str = "suscripción|licencia|assinatura|licença|plano|abonnement|licence|abo|lizenz|подписк*|лицензия|\
    тариф|ライセンス|プラン|구독|라이선스";

pub const NOT_IN_PLAN: &str = "no permit*|no inclu*|não permit*|não inclu*|nicht in|недоступ*|利用でき|必要";

pub const PAYMENT: &str = "tarjeta|pago|cartão|pagament*|transação|paiement|kreditkarte|zahlung*|платеж|оплата|カード|\
    決済|카드|결제";

pub const DECLINED: &str = "rechaz*|recusad*|não autoriz*|refusé|abgelehnt|fehlgeschlagen|отклонен|拒否|失敗|\
    利用いただけ|거절|결제 실패|결제에 실패|승인 실패";

pub const PASSWORD: &str = "contraseña|credenci*|senha|mot de passe|identifiant|passwort|zugangsdaten|пароль|\
    パスワード|비밀번호";

pub const TOKEN: &str = "token|token de acceso|autentica*|token de acesso|token d'accès|jeton|jeton d'accès|\
    authentifizierung|токен|токен доступа|トークン|토큰";

pub const ENTER: &str = "requier*|ingres*|obrigat*|insira|requis|saisi*|erforderlich|eingeben|требуется|укажите|\
    введите|必要|設定してく|入力してく|필요|입력해";

pub const TIMEOUT: &str = "tiempo de espera|tiempo límite|tardó demasiado|agotó el tiempo|tempo limite|tempo esgotado|\
    demorou muito|demorou demasiado|délai d'attente|délai dépassé|délai imparti|délai de connexion|expiration du délai|\
    trop de temps|zeitüberschreitung|zeitlimit|wartezeit|rechtzeitig|zu lange gedauert|время ожидания|время ответа|\
    вовремя|тайм-аут|таймаут|タイムアウト|時間内|応答がありませ|시간 초과|타임아웃|응답 없|مهلة|انتهى وقت";

pub const CERTIFICATE: &str = "certificat*|certificado|zertifikat*|serverzertifikat|сертификат|証明書|인증서|شهادة";

pub const NOT_PRIVATE: &str = "no privada|não particular|pas privée|nicht privat";

pub const FILE: &str = "archivo|arquivo|fichier|datei*|файл*|ファイル|파일";

const REQUESTS: &str = "solicit*|peticiones|intentos|consultas|requisi*|tentativ*|requêtes|demandes|taux|anfrage*|\
    versuche|anmeldeversuche|запросов|попыток|действий|リクエスト|試行|アクセス|요청|시도|호출|طلبات|محاولات";

const CONNECTION: &str = "conex*|conectar*|comunica*|contactar|internet|connexion|connecter au|verbindung*|verbinden|\
    соединение|подключение|связь|интернет*|接続|通信|연결|통신|اتصال|إنترنت";

const BROKEN: &str = "error|problema|no|sin|impos*|fall*|perdid*|rechaz*|verifi*|comprueb*|erro|não|nenhuma|sem|falh*|\
    fechada|recus*|erreur|aucune|perdue|refusée|échou*|échec|interromp*|réinitialisée|keine|fehler|fehlgeschlagen|\
    abgelehnt|geschlossen|unterbrochen|ошибка|нет|невозможно|сбой|отказано|разорвано|сброшено|потеряно|проверьте|\
    できません|失敗|切断|拒否|エラー|실패|수 없|않|끊|거부|못했|오류|فشل|تعذر|تعذّر|خطأ|لا";

#[rustfmt::skip]
pub const ROWS: &[Row] = rows! {
    "languages.session" => SessionExpired {
        phrases: "debes iniciar sesión|vuelve a iniciar sesión|inicia sesión de nuevo|inicie sesión nuevamente|\
            inicia sesión para continuar|no autenticado|estar logado|login novamente|login para continuar|\
            não autenticado|reconnectez-vous|vous reconnecter|connecter pour continuer|être connecté|sich erneut an|\
            dich erneut an|erneute anmeldung|erneut anmelden|abgemeldet|nicht angemeldet|nicht mehr angemeldet|\
            не авторизо*|нужно авторизо*|необходимо авторизо*|авторизу*|войдите снова|необходимо войти|войдите заново|\
            требуется авториз*|необходима авториз*|再ログイン|再認証|ログインが必要|ログインしてく|ログインし直|\
            ログアウトしま|다시 로그인|로그인이 필요|로그인 후 이용|로그아웃되|الدخول مرة أخرى",
        terms: ["sesión|sessão|votre session|sitzung|anmeldung|authentifizierung|сессия|сеанса|токена|セッション|\
            トークン|세션|로그인|토큰|الجلسة|jeton", (EXPIRED, "finalizado|encerrada|タイムアウト|切れ")],
        within: 5,
    } "Tu sesión ha caducado";
    "languages.length" => ContextLength {
        terms: ["mensaje|conversación|contexto|mensagem|conversa|nachricht|gespräch|kontext*|сообщение|контекст*|\
            メッセージ|入力|会話|コンテキスト|메시지|입력|대화|컨텍스트|الرسالة|トークン|토큰",
            (TOO_MUCH, "longitud máxima|comprimento|longueur maximale|maximale länge|한도")],
        within: 3,
        veto_clues: [OrdinaryRefusal],
    } "Die Nachricht ist zu lang";
    "languages.rate" => RateLimit {
        phrases: "límite de velocidad|limite de taxa|límite de tasa|limite de débit|ratenlimit|anfragelimit|\
            слишком часто|ограничение частоты|レート制限|속도 제한|분당",
        terms: [(LIMIT, "limit*|demasiadas|muitas|excedid*|superado|trop de|zu viele|слишком много|上限|多すぎ|集中|\
            너무 많|كثير*|الكثير"), REQUESTS],
        within: 5,
    } "Zu viele Anfragen";
    "languages.quota" => Quota {
        terms: [(LIMIT, "limite de|saldo|crédito|fondos|solde|guthaben|баланс|средств|上限|限制|残高|クレジット|잔액|\
            크레딧|الرصيد"), (USED_UP, "superado")],
        within: 5,
    } "Недостаточно средств";
    "languages.network" => Network {
        phrases: "error de red|host remoto|parte remota|host desconocido|nombre remoto|resolución del nombre|\
            erro de rede|nome remoto|resolução de nome|host não conhecido|erreur réseau|nom distant|résolution du nom|\
            hôte distant|hôte inconnu|serveur distant|netzwerk*|namensauflösung|verbindungsfehler|internetverbindung|\
            remotehost|remotename|host ist unbekannt|nicht erreichbar|ошибка сети|сетевая|удаленный хост|\
            разрешении имен|ネットワーク|インターネット|リモート名|名前解決|網路|네트워크|인터넷 연결|원격 호스트|شبكة",
        terms: [CONNECTION, BROKEN],
        within: 5,
    } "Не удалось установить соединение";
};
