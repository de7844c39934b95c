//! Credentials that their shape gives away.

use super::values::{class_changes, looks_random};
use crate::sanitize::rule::{Redaction, Rule};
use crate::sanitize::scan::Scan;
use crate::text::{ALNUM, DIGIT, DOTTED_NAME, NAME, SPACE, Set, Text};
use crate::words::{count, next_word};

/// What follows a prefix.
#[derive(Clone, Copy, PartialEq)]
enum Body {
    /// The prefix is proof enough, even if the token is cut short or glued to a word.
    Any,
    /// The same, with dots inside.
    Dotted,
    /// The same, in base64.
    Base64,
    /// Names begin this way too, so the rest must look random.
    Random,
    /// Capitals and digits only.
    Capitals,
    /// The prefix is common, so the rest must be one long, random word.
    Long,
}

macro_rules! shapes {
    ($($body:ident $prefixes:literal,)*) => {
        const PREFIXES: &str = concat!($($prefixes, " ",)*);
        const ROWS: &[(Body, &str)] = &[$((Body::$body, $prefixes),)*];
    };
}

// Prefixes are case-sensitive, and the first row that fits wins.
shapes! {
    // Models: OpenAI, Anthropic, OpenRouter, Langfuse, Groq, Perplexity, NVIDIA, LangSmith, Pinecone, Tavily, Together
    Any "sk-proj- sk-svcacct- sk-admin- sk-ant- sk-or-v1- sk-lf- gsk_ pplx- nvapi- lsv2_ pcsk_ tvly- tgp_v1_",
    // OpenAI and its imitators, xAI, Hugging Face, Replicate, Cerebras, Fireworks, ElevenLabs, Jina, E2B
    Random "sk- xai- hf_ r8_ csk- fw_ sk_ jina_ e2b_",
    // Voyage, Firecrawl, Resend, Mailgun, OpenAI sessions, LlamaCloud
    Long "pa- fc- re_ key- sess- ek_ llx-",
    // AWS access keys, Alibaba Cloud; Bedrock API keys
    Capitals "AKIA ASIA ABIA ACCA",
    Random "LTAI",
    Base64 "ABSK bedrock-api-key-",
    // Google API keys, OAuth secrets and tokens
    Any "AIza GOCSPX- 1//0",
    Dotted "ya29. AQ.Ab",
    // DigitalOcean, Fly.io, Netlify, Vercel, Supabase, Neon, PlanetScale, Tailscale, Pulumi, Heroku, Docker
    Any "dop_v1_ doo_v1_ dor_v1_ fo1_ nfp_ vck_ sbp_ sb_secret_ napi_ pscale_tkn_ pscale_pw_ tskey- pul- HRKU- dckr_pat_",
    Base64 "fm2_",
    // Vault, Doppler, age, Databricks, Grafana, New Relic, Sentry, PostHog, Postman
    Dotted "hvs. hvb. hvr. dp.st. dp.pt. dp.sa.",
    Any "AGE-SECRET-KEY- glsa_ NRAK- sntryu_ phx_ PMAK-",
    Base64 "sntrys_ glc_ ops_eyJ",
    Long "dapi",
    // GitHub, GitLab, Atlassian, npm, PyPI, RubyGems
    Any "ghp_ gho_ ghu_ ghr_ github_pat_ pypi-Ag rubygems_",
    Dotted "ghs_ glpat- gldt- glrt- glptt- glcbt- gloas- glft- glsoat-",
    Base64 "ATATT3 ATCTT3 ATBB",
    Random "npm_",
    // Slack, SendGrid, Brevo, Notion, Linear, Figma, HubSpot, Meta
    Any "xoxb- xoxp- xoxa- xoxr- xoxs- xoxc- xoxe- xapp- xkeysib- ntn_ lin_api_ figd_ pat-na1- pat-eu1-",
    Dotted "SG. xoxe.",
    Long "secret_ EAA",
    // Stripe, Shopify, Square, Razorpay
    Any "sk_live_ sk_test_ rk_live_ rk_test_ whsec_ shpat_ shpss_ shpca_ shppa_ sq0atp- sq0csp- rzp_live_",
    // JSON Web Tokens, PASETO, Fernet; private keys without their armour, or with it in base64
    Dotted "eyJ v2.local. v4.local.",
    Base64 "gAAAAA MIIEv MIIEo MIIEp MIIJK MIIJQ MHcCAQEE MIGHAgEA MC4CAQAw b3BlbnNzaC1rZXk LS0tLS1CRUdJTi",
}

#[derive(Clone, Copy)]
struct Shape {
    slot: u16,
    length: u8,
    offset: u16,
    body: Body,
}

/// In the order of their slots, and within a slot in the order of the rows.
static SHAPES: [Shape; count(&[PREFIXES])] = {
    let mut shapes = [Shape { slot: 0, length: 0, offset: 0, body: Body::Any }; count(&[PREFIXES])];
    let (mut index, mut row, mut row_end) = (0, 0, 0);
    while row < ROWS.len() {
        let (body, prefixes) = ROWS[row];
        let mut rest = prefixes.as_bytes();
        row_end += prefixes.len();
        while let (prefix @ &[first, second, third, ..], after) = next_word(rest) {
            let offset = (row_end - after.len() - prefix.len()) as u16;
            let shape = Shape { slot: slot(first, second, third) as u16, length: prefix.len() as u8, offset, body };
            let mut at = index;
            while at > 0 && shapes[at - 1].slot > shape.slot {
                shapes[at] = shapes[at - 1];
                at -= 1;
            }
            shapes[at] = shape;
            (index, rest) = (index + 1, after);
        }
        (row, row_end) = (row + 1, row_end + 1);
    }
    shapes
};

#[inline(always)]
const fn slot(first: u8, second: u8, third: u8) -> usize {
    ((first as u32 | (second as u32) << 8 | (third as u32) << 16).wrapping_mul(0x9e37_79b1) >> 20) as usize
}

/// By the hash of three bytes: the number, from 1, of the first shape that may begin with them.
static FIRST_SHAPE: [u8; 4096] = {
    let mut table = [0; 4096];
    let mut number = SHAPES.len();
    while number > 0 {
        table[SHAPES[number - 1].slot as usize] = number as u8;
        number -= 1;
    }
    table
};

#[inline(always)]
pub fn may_begin(first: u8, second: u8, third: u8) -> bool {
    FIRST_SHAPE[slot(first, second, third)] != 0
}

static BASE64: Set = NAME.with("+/=");

/// Fewer characters than this give nothing away.
const MIN_BODY: usize = 8;

pub fn at_prefix(scan: &mut Scan, at: usize) -> Option<Redaction> {
    token(scan.text, at, false)
}

fn token(text: Text, at: usize, is_glued: bool) -> Option<Redaction> {
    let slot = slot(text.at(at), text.at(at + 1), text.at(at + 2));
    let mut index = usize::from(FIRST_SHAPE[slot]).wrapping_sub(1);
    while index < SHAPES.len() && usize::from(SHAPES[index].slot) == slot {
        if let Some(found) = SHAPES[index].find(text, at, is_glued) {
            return Some(found);
        }
        index += 1;
    }
    None
}

impl Shape {
    fn find(&self, text: Text, at: usize, is_glued: bool) -> Option<Redaction> {
        let (offset, length) = (usize::from(self.offset), usize::from(self.length));
        if text.slice(at, at + length) != Text(PREFIXES.as_bytes()).slice(offset, offset + length) {
            return None;
        }
        let start = at + length;
        let set = match self.body {
            Body::Dotted => &DOTTED_NAME,
            Body::Base64 => &BASE64,
            Body::Capitals | Body::Long => &ALNUM,
            Body::Any | Body::Random => &NAME,
        };
        let body = text.slice(start, text.until(start + 64).skip(start, set));
        let fits = match self.body {
            _ if body.len() < MIN_BODY => false,
            Body::Any | Body::Dotted | Body::Base64 if is_glued => body.len() >= 20 && length > 3,
            // `napi_create_string` and `SG.Settings` are names.
            Body::Any | Body::Dotted | Body::Base64 => {
                Text(body).until(10).skip(0, &ALNUM) == 10 || class_changes(body) > 0
            }
            Body::Capitals => (10..=16).contains(&body.len()) && !body.iter().any(u8::is_ascii_lowercase),
            Body::Random if is_glued => Text(body).skip(0, &ALNUM) >= 32 && class_changes(body) >= 8,
            Body::Random => looks_random(body, 10),
            Body::Long => !is_glued && body.len() >= 28 && class_changes(body) >= 6,
        };
        static DOT: Set = Set::of(".");
        let end = fits.then(|| text.trim_end(start, text.skip(start + body.len(), set), &DOT))?;
        Rule::Token.hides(at, if self.body == Body::Capitals { paired_secret_end(text, end) } else { end })
    }
}

/// An AWS secret has no shape but its length, and often follows its key id.
fn paired_secret_end(text: Text, id_end: usize) -> usize {
    static GAP: Set = SPACE.with("\"',:");
    let start = text.until(id_end + 6).skip(id_end, &GAP);
    if text.until(start + 41).skip(start, &BASE64) == start + 40 { start + 40 } else { id_end }
}

/// A token that begins inside a long word or just before it, and tokens that have no prefix.
pub fn in_long_word(scan: &mut Scan, start: usize) -> Option<Redaction> {
    let text = scan.text;
    let end = text.skip(start, &ALNUM);
    let first = text.skip_back(start, &NAME, 16);
    let glued = (first..end).find_map(|at| token(text, at, true));
    glued.filter(|found| found.end >= end).or_else(|| discord_bot(text, start, end)).or_else(|| azure(text, start, end))
}

/// An id, a six-character time and a signature, joined by dots.
fn discord_bot(text: Text, start: usize, end: usize) -> Option<Redaction> {
    let signature = end + 8;
    let has_shape = matches!(text.at(start), b'M'..=b'O') && (24..=28).contains(&(end - start)) && text.at(end) == b'.';
    let fits = has_shape && text.skip(end + 1, &NAME) == end + 7 && text.before(signature) == b'.';
    let end = fits.then(|| text.skip(signature, &NAME)).filter(|end| end - signature >= 27)?;
    Rule::Token.hides(start, end)
}

/// Azure marks its keys in the middle: `JQQJ99` in service keys, `Q~` in Entra client secrets.
fn azure(text: Text, start: usize, end: usize) -> Option<Redaction> {
    static SECRET: Set = DOTTED_NAME.with("~");
    let first = text.skip_back(start, &SECRET, 40);
    let is_client_secret = DIGIT.has(text.at(first + 3)) && text.slice(first + 4, first + 6) == b"Q~";
    let is_key = end - start >= 76 && text.slice(start + 52, start + 58) == b"JQQJ99";
    if is_client_secret {
        Rule::Token.hides(first, text.skip(end, &SECRET))
    } else {
        is_key.then(|| Rule::Token.hides(start, end))?
    }
}

/// Telegram's `<bot id>:AA…`, and Werkzeug's `pbkdf2:sha256:…$salt$hash`.
pub fn at_colon(scan: &mut Scan, at: usize) -> Option<Redaction> {
    let text = scan.text;
    if text.at(at + 1) == b'A' && text.at(at + 2) == b'A' {
        let (start, end) = (text.skip_back(at, &DIGIT, 12), text.skip(at + 1, &NAME));
        return (at - start >= 6 && end - at > MIN_BODY).then(|| Rule::Token.hides(start, end))?;
    }
    let is_hash = matches!(text.before(at), b'2' | b't') && text.has_any(at.checked_sub(6)?, "pbkdf2:|scrypt:");
    is_hash.then(|| hash(text, at - 6, at))?
}

/// Modular crypt (`$2b$…`), Django (`pbkdf2_sha256$…`), PostgreSQL (`SCRAM-SHA-256$…`) and LDAP (`{SSHA}…`) hashes.
pub fn password_hash(scan: &mut Scan, at: usize) -> Option<Redaction> {
    const CRYPT: &str = "$2a$|$2b$|$2x$|$2y$|$argon2|$scrypt$|$pbkdf2|$apr1$|$1$|$5$|$6$|$7$|$y$|$p$";
    let text = scan.text;
    if text.at(at) == b'{' {
        return text.has_any(at, "{ssha|{sha}").then(|| hash(text, at, at + 6))?;
    }
    let start = text.skip_back(at, &NAME, 16);
    if text.has_any(start, "pbkdf2_sha|scram-sha-|bcrypt_sha|argon2$") {
        return hash(text, start, at);
    }
    text.has_any(at, CRYPT).then(|| hash(text, at, at))?
}

fn hash(text: Text, start: usize, body: usize) -> Option<Redaction> {
    static HASH: Set = BASE64.with(".$,:}");
    static TRAILING: Set = Set::of(",:}");
    let end = text.trim_end(body, text.skip(body, &HASH), &TRAILING);
    (end - body >= 16).then(|| Rule::PasswordHash.hides(start, end))?
}
