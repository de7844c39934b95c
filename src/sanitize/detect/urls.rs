//! Database URLs, and other URLs that hold a login or are a secret themselves.

use super::flags::follows_command;
use super::prelude::*;
use super::values::looks_random;

/// Without any `+driver`.
const DATABASE_SCHEMES: Words = words!(
    "postgres postgresql pg mysql mysql2 mysqlx mariadb mssql sqlserver oracle db2 sqlite sqlite3 libsql duckdb mongodb
    redis rediss valkey valkeys memcached amqp amqps kafka nats cassandra clickhouse cockroachdb couchbase couchbases
    neo4j bolt snowflake redshift trino presto influxdb prisma r2dbc odbc ecto"
);

/// Under these domains, a long random path is the credential: chat webhooks, and RPC endpoints with a key in them.
const SECRET_PATH_DOMAINS: Words = words!(
    "slack.com discord.com discordapp.com zapier.com office.com feishu.cn larksuite.com ifttt.com make.com infura.io
    alchemy.com quiknode.pro hc-ping.com"
);

const MAX_LOGIN: usize = 512;

static URL: Set = GRAPHIC.without("\"'`<>\\").with_range(0x80, 0xe1);
static AUTHORITY: Set = URL.without("/?#");

pub fn at_scheme(context: &mut Context, colon: usize) -> Option<Redaction> {
    static SCHEME: Set = ALNUM.with("+_");
    let text = context.text;
    let (start, authority) = (text.skip_back(colon, &SCHEME, 32), text.after(colon, "://")?);
    let login_end = login_end(text, authority);
    let may_hide = login_end.is_some() || !context.choices.is_credentials_only;
    let rule = if may_hide && DATABASE_SCHEMES.has(text.word(start, text.skip(start, &ALNUM))) {
        Rule::DatabaseUrl
    } else if login_end.is_some() && !text.has(authority, "git@") || has_secret_path(text, authority) {
        Rule::SecretUrl
    } else {
        return None;
    };
    // "must start with postgres://" names a scheme and no database.
    let end = url_end(text, login_end.unwrap_or(authority));
    (end > authority).then(|| rule.hides(start, end))?
}

fn has_secret_path(text: Text, host: usize) -> bool {
    let text = text.until(host + MAX_LOGIN);
    let host_end = text.skip(host, &DOTTED_NAME);
    let domain = text.trim_end(host, text.trim_end(host, host_end, &NAME).saturating_sub(1), &NAME);
    SECRET_PATH_DOMAINS.has(text.word(domain, host_end))
        && text.slice(host_end, text.skip(host_end, &URL)).split(|&byte| byte == b'/').any(|it| looks_random(it, 16))
}

/// The path of a Slack, Discord or Feishu webhook. Python's clients print it apart from the host.
pub fn webhook_path(context: &mut Context, at: usize) -> Option<Redaction> {
    static PATH: Set = NAME.with("/");
    let text = context.text;
    let start =
        text.after_any(at, "services/|workflows/|triggers/|webhooks/|hook/").filter(|_| text.before(at) == b'/')?;
    let end = text.until(start + 128).skip(start, &PATH);
    let first_end = text.skip(start, &ALNUM);
    let is_team = text.at(start) == b'T' && first_end > start + 7 && !text.any(start, first_end + 2, &SMALL);
    let is_vendors = text.at(first_end) == b'/' && (is_team || text.skip(start, &DIGIT) >= start + 17)
        || text.has_before(at, "/bot/v2/")
        || text.has_before(at, "hooks.slack.com/");
    (is_vendors && end >= start + 32).then(|| Rule::Token.hides(start, end))?
}

/// The `@` that ends `user:password`. People paste passwords unescaped, so it may come after any mark.
fn login_end(text: Text, authority: usize) -> Option<usize> {
    static USER: Set = AUTHORITY.without(":[").with("\\");
    static PASSWORD: Set = GRAPHIC.with_range(0x80, 0xe1);
    static AFTER_LOGIN: Set = LINE.without("@");
    let text = text.until(authority + MAX_LOGIN);
    let colon = text.skip(authority, &USER);
    let port_end = text.skip(colon + 1, &DIGIT);
    let is_host =
        || port_end > colon + 4 || text.has(authority, "localhost") || text.find(authority, colon, ".").is_some();
    let has_port = (colon + 2..=colon + 6).contains(&port_end) && !ALNUM.has(text.at(port_end)) && is_host();
    let mut end = text.skip(colon, &AUTHORITY);
    if text.at(colon) == b':' && !has_port {
        end = text.skip(colon, &PASSWORD);
        end = if text.has(end, " @") { end + 2 } else { end };
        // The run may go on past the host, into the next field or URL.
        let first = text.until(end).skip_to(colon, b'@', b'@');
        end = text.find(first, end, "\",\"").unwrap_or(end);
        end = text.until(end).position(colon + 1, b"://").unwrap_or(end);
    }
    Some(text.trim_end(authority, end, &AFTER_LOGIN)).filter(|&host| host > authority).map(|host| host - 1)
}

/// Leaves out the sentence's own punctuation, and brackets that opened before the URL.
fn url_end(text: Text, from: usize) -> usize {
    static TRAILING: Set = Set::of(".,;:!?)]}");
    text.trim_end(from, text.skip(from, &URL), &TRAILING)
}

/// JDBC URLs, of which Oracle's have no `//`.
pub fn jdbc(context: &mut Context, at: usize) -> Option<Redaction> {
    let text = context.text;
    let driver_end = text.skip(text.after(at, "jdbc:")?, &NAME);
    let rest = text.after_any(driver_end, "://|:")?;
    let end = url_end(text, login_end(text, rest).or((!context.choices.is_credentials_only).then_some(rest))?);
    (end > rest).then(|| Rule::DatabaseUrl.hides(at, end))?
}

fn is_oracle_login(text: Text, at: usize) -> bool {
    static PASSWORD: Set = GRAPHIC.without("/@");
    let slash = text.skip_back(at, &PASSWORD, 64);
    text.before(slash) == b'/'
        && b" \"'=".contains(&text.before(text.skip_back(slash - 1, &NAME, 32)))
        && follows_command(text, at, words!("sqlplus expdp impdp sqlldr rman"))
}

/// A login without a scheme: Go's `user:password@tcp(host)/db`, Oracle's `user/password@host:1521/db`.
pub fn bare_login(context: &mut Context, at: usize) -> Option<Redaction> {
    static USER: Set = DOTTED_NAME.with("/");
    static LOGIN: Set = GRAPHIC.without("\"'`<>=(,[");
    let text = context.text;
    let host = text.after(at + 1, "//").unwrap_or(at + 1);
    let host_end = text.skip(host, &DOTTED_NAME);
    let has_port = text.at(host_end) == b':' && DIGIT.has(text.at(host_end + 1)) && !text.has(host, "sha");
    let is_address = has_port || text.has_any(host, "tcp(|unix(");
    // Oracle's tools also take a bare alias.
    let is_address = is_address || host_end > host && is_oracle_login(text, at);
    let has_path = text.at(host_end) == b'/' && !DIGIT.has(text.at(host));
    let start = text.skip_back(at, &LOGIN, 128);
    let user_end = text.skip(start, &USER);
    let is_generated = || looks_random(text.slice(user_end + 1, at), 8) && !text.has(host, "sha");
    let has_colon = user_end + 1 < at && !text.has_any(user_end, "://|:\\") && !text.has(start, "mailto:");
    let has_password = match text.at(user_end) {
        b':' => has_colon && (is_address || has_path || is_generated()),
        _ => is_address && text.find(start + 1, at.saturating_sub(1), "/").is_some(),
    };
    (has_password && host_end > host).then(|| Rule::DatabaseUrl.hides(start, url_end(text, at)))?
}
