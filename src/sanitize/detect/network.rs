//! Addresses and host names that map a private network. Loopback and public addresses map nothing, and stay.

use super::prelude::*;
use super::values::Value;

/// A name that ends in one of these labels resolves only inside.
const PRIVATE_ENDINGS: Words = words!("internal local localdomain lan corp intranet intra svc consul flycast");

/// Those, and the public endings under which a name may be private.
pub const ENDINGS: &str = "internal local localdomain lan corp intranet intra svc consul flycast com net org io co dev tech cloud network arpa example";

/// So does `db.<label>.example.com`.
const PRIVATE_LABELS: Words = words!("internal corp intranet intra int privatelink");

/// Managed databases and private endpoints, by their last two or three labels. A name needs one more to be a tenant's.
const MANAGED_DOMAINS: Words = words!(
    "rds.amazonaws.com cache.amazonaws.com docdb.amazonaws.com redshift.amazonaws.com es.amazonaws.com aoss.amazonaws.com
    elb.amazonaws.com vpce.amazonaws.com neptune.amazonaws.com database.windows.net cache.windows.net database.azure.com
    documents.azure.com cosmos.azure.com openai.azure.com cognitiveservices.azure.com servicebus.windows.net mongodb.net
    neon.tech supabase.co pooler.supabase.com psdb.cloud upstash.io redislabs.com redis-cloud.com aivencloud.com
    db.ondigitalocean.com cockroachlabs.cloud snowflakecomputing.com clickhouse.cloud turso.io rlwy.net cloud.qdrant.io
    pinecone.io weaviate.network weaviate.cloud databases.neo4j.io cloudamqp.com tidbcloud.com rds.aliyuncs.com
    oregon-postgres.render.com frankfurt-postgres.render.com home.arpa ts.net"
);

/// The vendors' own sites under those domains.
const PUBLIC_NAMES: Words = words!("www docs api app console status support community");

/// Code and file names that end like a host: `threading.local`, `.env.local`, `jdk.internal`.
const NOT_HOSTS: Words =
    words!("threading _thread asgiref werkzeug gevent env config settings jdk sun java com org io self this storage");

pub fn host(context: &mut Context, last: usize) -> Option<Redaction> {
    static DOT: Set = Set::of(".-");
    let text = context.text;
    let end = (text.before(last) == b'.' && ALNUM.has(text.before(last - 1))).then(|| text.skip(last, &NAME))?;
    // `java.net.URL` and `Thread.Local` are classes.
    let is_class = text.at(last).is_ascii_uppercase() && text.at(last + 1).is_ascii_lowercase();
    if is_class || text.at(end) == b'.' && ALNUM.has(text.at(end + 1)) {
        return None;
    }
    let name = text.skip_back(last, &DOTTED_NAME, 256);
    let (start, label_before) = (text.skip(name, &DOT), |dot: usize| text.trim_end(name, dot.saturating_sub(1), &NAME));
    let (first, second) = (text.skip(start, &NAME), label_before(last));
    let is_managed = |domain: usize| domain > start && MANAGED_DOMAINS.has(text.word(domain, end));
    let is_private = if PRIVATE_ENDINGS.has(text.word(last, end)) {
        text.at(end) != b'(' && start != name + 1 && !NOT_HOSTS.has(text.word(start, first))
    } else {
        (is_managed(second) || is_managed(label_before(second))) && !PUBLIC_NAMES.has(text.word(start, first))
            || text.has_word(first, second, &NAME, PRIVATE_LABELS)
    };
    is_private.then(|| Rule::InternalHost.hides(start, text.trim_end(last, end, &DOT)))?
}

/// A URL's host with no dot, such as a container's name.
pub fn url_host(context: &mut Context, colon: usize) -> Option<Redaction> {
    let text = context.text;
    let start = text.after(colon, "://")?;
    let end = text.skip(start, &NAME);
    let has_more = text.at(end) == b'/' || text.at(end) == b':' && DIGIT.has(text.at(end + 1));
    let is_web = || words!("http https ws wss grpc tcp").has(text.word_before(colon));
    (has_more && is_web() && !text.has(start, "localhost")).then(|| Rule::InternalHost.hides(start, end))?
}

/// A name without a dot that DNS did not find, in Node's and libpq's words.
pub fn unresolved(context: &mut Context, at: usize) -> Option<Redaction> {
    let text = context.text;
    let start = text.after_any(at, "getaddrinfo enotfound |getaddrinfo eai_again |translate host name \"")?;
    let end = text.skip(start, &NAME);
    (text.at(end) != b'.' && !text.has_any(start, "localhost|undefined"))
        .then(|| Rule::InternalHost.hides(start, end))?
}

pub fn ipv6(context: &mut Context, colon: usize) -> Option<Redaction> {
    let text = context.text;
    let start =
        colon.checked_sub(4).filter(|&start| text.at(start) | 0x20 == b'f' && !ALNUM.has(text.before(start)))?;
    // Unique local (fc00::/7) and link-local (fe80::/10)
    text.hex(start, 4).filter(|group| matches!(group, 0xfc00..=0xfdff | 0xfe80..=0xfebf))?;
    static ADDRESS: Set = HEX.with(":");
    static COLON: Set = Set::of(":");
    let end = text.trim_end(colon, text.until(start + 40).skip(colon, &ADDRESS), &COLON);
    let colons = text.slice(colon, end).iter().filter(|&&byte| byte == b':').count();
    // A zone, such as `%eth0`
    let end = if text.at(end) == b'%' && LETTER.has(text.at(end + 1)) { text.skip(end + 1, &ALNUM) } else { end };
    (colons >= 2).then(|| Rule::PrivateAddress.hides(start, end))?
}

pub fn ipv4(context: &mut Context, at: usize) -> Option<Redaction> {
    let text = context.text;
    let end = private_address_end(text, at, b'.')?;
    let is_version = text.before(at) == b'.' && DIGIT.has(text.before(at - 1))
        || text.at(end) == b'.' && DIGIT.has(text.at(end + 1))
        || words!("version build firmware release sdk driver").has(text.word_before(at));
    if is_version {
        context.rescan(at);
    }
    (!is_version).then(|| Rule::PrivateAddress.hides(at, end))?
}

/// EC2's `ip-10-0-3-17`
pub fn address_name(context: &mut Context, at: usize) -> Option<Redaction> {
    let end = private_address_end(context.text, context.text.after(at, "ip-")?, b'-')?;
    (context.text.at(end) != b'.' || !LETTER.has(context.text.at(end + 1)))
        .then(|| Rule::InternalHost.hides(at, end))?
}

fn private_address_end(text: Text, start: usize, separator: u8) -> Option<usize> {
    let mut octets = [0; 4];
    let mut at = start;
    for (index, octet) in octets.iter_mut().enumerate() {
        let end = text.until(at + 4).after_digits(at).filter(|&end| index == 3 || text.at(end) == separator)?;
        *octet = u8::try_from(text.number(at, end)).ok()?;
        at = end + 1;
    }
    // RFC 1918, link-local, and carrier-grade NAT, which overlay networks use
    matches!(octets, [10, ..] | [172, 16..=31, ..] | [192, 168, ..] | [169, 254, ..] | [100, 64..=127, ..])
        .then_some(at - 1)
}

/// The server of a connection string such as `Server=sql01;Database=…` or `host=db port=5432`.
pub fn connection_host(context: &Context, key_end: usize, value_at: usize) -> Option<Redaction> {
    static SERVER: Set = DOTTED_NAME.with(":,\\");
    let text = context.text;
    let value = Value::at(text, value_at).filter(|_| context.choices.is_on(RuleGroup::Network))?;
    let end = text.until(value.start + 256).skip(value.start, &SERVER);
    let is_server = !text.has_before(key_end, "source") || text.has_before(key_end, "data source");
    let in_string = text.at(end) == b';' && LETTER.has(text.at(end + 1))
        || text.has_any(end, " port=| dbname=| user=| database=|)(port");
    let is_bare_name = text.has(end, "', port=") && !text.slice(value.start, end).contains(&b'.');
    let is_local = text.has_any(value.start, "localhost|127.");
    (is_server && (in_string || is_bare_name) && !is_local).then(|| Rule::InternalHost.hides(value.start, end))?
}
