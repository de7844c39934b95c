//! The causes that change what happens next, in Spanish, Portuguese, French, German, Russian, Japanese, Korean and
//! Arabic. For any other cause, the error's own sentence serves. English and Chinese are in the other tables.

use crate::classify::row::{Row, rows};
use crate::decode::Clue::*;

const LIMIT: &str = "limit|cuota|cota|quota|kontingent|лимит|квота|квоту|квоты|上限|制限|한도|할당량|الحد|حد";

const EXCEEDED: &str = "excedido|superado|alcanzado|agotado|atingido|esgotado|insuficiente|dépassé|atteint|épuisé|\
    insuffisant|erreicht|überschritten|aufgebraucht|превышен|исчерпан|достигнут|недостаточно|達し|超え|超過|不足|초과|\
    도달|부족|تجاوز|تجاوزت";

const API_KEY: &str = "clave|chave|clé|key|schlüssel|ключ|ключа|キー|키|مفتاح";

const REQUESTS: &str = "solicitudes|peticiones|intentos|consultas|requisições|solicitações|tentativas|requêtes|\
    tentatives|anfragen|versuche|запросов|попыток|действий|リクエスト|回数|요청|시도|호출|الطلبات|طلبات";

#[rustfmt::skip]
pub const ROWS: &[Row] = rows! {
    "languages.session" => SessionExpired {
        phrases: "votre session a expiré|session abgelaufen|reconnectez-vous|vous reconnecter|erneut anmelden|\
            neu anmelden|abgemeldet|vuelve a iniciar sesión|login novamente|войдите снова|再度ログイン|再ログイン|\
            一度ログイン|다시 로그인|로그인이 필요|ログインが必要|требуется авторизация|não autenticado|no autenticado|\
            nicht angemeldet|ログインしてく",
        terms: ["sesión|sessão|sitzung|anmeldung|сессия|сеанса|セッション|세션|الجلسة|токена|トークン|토큰|jeton",
            "expirado|caducado|finalizado|abgelaufen|истек|истёк|期限|タイムアウト|切れ|만료|انتهت"],
        within: 5,
    } "Tu sesión ha caducado";
    "languages.timeout" => Timeout {
        phrases: "tiempo de espera|tempo limite|tempo esgotado|délai d'attente|délai dépassé|zeitüberschreitung|\
            zeitlimit|время ожидания|тайм-аут|таймаут|タイムアウト|시간 초과|타임아웃|مهلة|المهلة",
        in_tools: true,
    } "요청 시간이 초과되었습니다";
    "languages.length" => ContextLength {
        terms: ["mensaje|mensagem|message|nachricht|contexto|contexte|kontext|conversación|conversa|prompt|сообщение|\
            контекст|メッセージ|入力|메시지|입력|الرسالة|トークン|토큰", "demasiado largo|muito longa|muito longo|\
            trop long|zu lang|слишком длинный|長すぎ|너무 깁|طويلة|超え|超過|초과|превышен"],
        within: 4,
        veto_clues: [OrdinaryRefusal],
    } "Die Nachricht ist zu lang";
    "languages.window" => Quota / UsageWindow {
        terms: [LIMIT, "diario|diária|mensual|mensal|hoy|hoje|journalier|quotidien|par jour|pro tag|täglich|heute|\
            дневной|суточный|сегодня|1日|本日|일일|오늘|اليومي"],
    } "Has alcanzado el límite diario";
    "languages.rate" => RateLimit {
        phrases: "слишком часто|レート制限|분당|límite de velocidad|limite de taxa|limite de débit",
        terms: [(LIMIT, "demasiadas|muitas|trop de|zu viele|слишком много|多すぎ|集中|너무 많|كثيرة|كثير"), REQUESTS],
        within: 5,
    } "Zu viele Anfragen";
    "languages.quota" => Quota {
        terms: [(LIMIT, "saldo|crédito|crédit|solde|guthaben|баланс|средств|残高|クレジット|잔액|크레딧|الرصيد"),
            EXCEEDED],
        within: 5,
    } "Недостаточно средств";
    "languages.key" => ProviderAuth {
        terms: ["api", API_KEY, "inválida|invalide|válida|incorrecta|incorreta|ungültig|неверный|недействительный|無効|\
            正しくあり|유효하지|잘못|غير صالح|ungültiger"],
        within: 5,
    } "Clé API invalide";
    "languages.no-key" => Config / MissingKey {
        terms: ["api", API_KEY, "falta|ausente|no configurada|não configurada|manquante|fehlt|не указан|не задан|\
            отсутствует|設定されてい|未設定|입력|설정되지"],
        within: 5,
    } "Falta la clave de API";
    "languages.network" => Network {
        phrases: "error de red|erro de rede|erreur réseau|netzwerkfehler|verbindungsfehler|internetverbindung|\
            ошибка сети|сетевая|ネットワーク|通信エラー|通信に失敗|네트워크|الشبكة|host remoto|hôte distant|\
            serveur distant|servidor remoto|remotehost|remotename|удаленный хост|원격 호스트|リモート ホスト|\
            host desconocido|aucune connexion|nenhuma conexão",
        terms: ["conexión|conectar|conexão|connexion au serveur|connecter au serveur|connexion internet|verbindung|\
            соединение|подключение|接続|연결|الاتصال", "error|no se pudo|no se puede|no fue posible|sin|erro|falha|\
            não foi possível|fechada|recusada|perdida|impossible|perdue|échoué|vérifiez|keine|nicht|geschlossen|\
            fehlgeschlagen|unterbrochen|не удалось|не удается|ошибка|нет|разорвано|できません|失敗|切断|실패|수 없|끊|\
            فشل|تعذر|거부|못했|拒否"],
        within: 5,
    } "Не удалось установить соединение";
};
