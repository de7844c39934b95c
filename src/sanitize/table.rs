//! The built-in rules. Where several rows are asked at one place, the first that finds something decides.
//!
//! Only the compiler and the tests read this table: ids and examples are not shipped.

use super::context::Context;
use super::detect::{
    accounts, credentials, echoes, flags, judge, markup, network, paths, personal, private_keys, sentences, sql,
    sql_values, stacks, tokens, tracebacks, urls,
};
use super::rule::{Redaction, RuleGroup, RuleGroup::*};
use crate::base::text::{ALNUM, BLANK, DIGIT, GRAPHIC, LETTER, NAME, QUOTE, SPACE, Set};

/// Looks at one position. A finding may begin before it or after it.
pub type Detector = fn(&mut Context, usize) -> Option<Redaction>;

/// Where a detector is asked. A word is a run of ASCII letters and digits.
#[expect(clippy::large_enum_variant, reason = "no trigger exists at run time")]
pub enum Trigger {
    /// At one of these words, in any case, between these two. The index is a hash, so the detector checks the word.
    Words(Set, &'static str, Set),
    /// At a word that may begin with a token's prefix.
    TokenPrefix,
    /// At any word with this byte before it, this first byte and at least this length.
    Shape(Set, Set, usize),
    /// At any other byte, between these two. The detector relies on all three.
    Mark(Set, Set, Set),
}
use Trigger::{Shape, TokenPrefix, Words};

/// An id, a group, a trigger, a detector, and an example: a text that needs this row, and what it becomes.
#[cfg_attr(not(test), expect(dead_code, reason = "ids and examples are for the tests"))]
pub struct Row(pub &'static str, pub RuleGroup, pub Trigger, pub Detector, pub [&'static str; 2]);

const fn mark(before: Set, marks: &str, after: Set) -> Trigger {
    Trigger::Mark(before, Set::of(marks), after)
}

const ANY: Set = Set::of("").with_range(0, 0xff);
const WIDE: Set = Set::of("").with_range(0x80, 0xff);
const KEY_END: Set = NAME.with("\"'`] \t").with_range(0x80, 0xff);
const BEFORE_PATH: Set = SPACE.with("\0\"'`([{=:,;|>@~IL").with_range(0x80, 0xff);
/// `|`, or the first byte of `│`.
const BAR: Trigger = Trigger::Mark(LETTER.with(" "), Set::of("|").with_range(0xe2, 0xe2), ANY);

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    Row("token-prefix", Tokens, TokenPrefix, tokens::at_prefix,
        ["with hf_‹a12›", "with [secret]"]),
    Row("ipv4", Network, Shape(ANY, Set::of("1"), 2), network::ipv4,
        ["to 10.0.3.17:5432", "to [ip]:5432"]),
    Row("aws-account", Network, Shape(ANY, DIGIT, 12), accounts::aws_number,
        ["‹d12›.dkr.ecr.aws", "[account].dkr.ecr.aws"]),
    Row("glued-token", Tokens, Shape(ANY, ALNUM, 20), tokens::in_long_word,
        ["keyAIza‹a35›", "key[secret]"]),
    Row("glued-prefix", Tokens, Shape(Set::of("-_"), ALNUM, 8), tokens::in_long_word,
        ["keyxoxb-‹d12›-‹d13›-‹a12›", "key[secret]"]),
    Row("token-form", Tokens, Shape(ANY, ALNUM, 15), tokens::by_form,
        ["with ‹h32›.‹a16›", "with [secret]"]),
    Row("card", Personal, Shape(ANY, Set::of("23456"), 4), personal::card,
        ["4242 4242 4242 4242 was declined", "[card] was declined"]),
    Row("wide-name-glued", Credentials, Shape(WIDE, ALNUM, 1), sentences::after_wide_name,
        ["密码是‹a16›，不对", "密码是[secret]，不对"]),
    Row("bare-word", Credentials, Shape(Set::of(" (<>"), ALNUM, 10), echoes::bare_word,
        ["unexpected ‹a16› at 3", "unexpected [value] at 3"]),

    Row("at-frame", Stacks, Words(ANY, "at", BLANK), stacks::at_frame,
        ["Error\n    at run (node:internal/main:3:9)", "Error"]),
    Row("python-frame", Stacks, Words(ANY, "file", BLANK), tracebacks::frame,
        ["  File \"a.py\", line 3, in f\n    g()\nKeyError", "KeyError"]),
    Row("traceback", Stacks, Words(ANY, "traceback", ANY), tracebacks::heading,
        ["╭─ Traceback (most recent call last) ─╮\n│ x = 1 │\n╰─╯\nKeyError", "KeyError"]),
    Row("stack-heading", Stacks, Words(ANY, "goroutine stack", ANY), stacks::heading,
        ["panic\ngoroutine 1 [running]:", "panic"]),
    Row("jdbc", Urls, Words(ANY, "jdbc", ANY), urls::jdbc,
        ["no driver for jdbc:h2:mem:shop", "no driver for [database_url]"]),
    Row("webhook-path", Urls, Words(Set::of("/"), "services workflows triggers webhooks hook", ANY), urls::webhook_path,
        ["with url: /services/T0‹c9›/B0‹c9›/‹a24›", "with url: /services/[secret]"]),
    Row("scheme", Credentials, Words(ANY, "bearer basic", BLANK), judge::scheme,
        ["sent Bearer ‹h32›", "sent Bearer [secret]"]),
    Row("sentence", Credentials, Words(ANY, sentences::NAMES, BLANK.with("/").with_range(0xc3, 0xc3)), sentences::after_name,
        ["the key is ‹h32›", "the key is [secret]"]),
    Row("echo", Credentials, Words(ANY, echoes::NAMES, ANY), echoes::after_name,
        ["[type=int_type, input_value='my notes', input_type=str]", "[type=int_type, input_value='[value]', input_type=str]"]),
    Row("body", Credentials, Words(ANY, echoes::BODIES, QUOTE), echoes::body,
        ["sent {'prompt': 'my notes'}", "sent {'prompt': '[value]'}"]),
    Row("log-arguments", Credentials, Words(ANY, "arguments", ANY), echoes::log_arguments,
        ["Message: 'from %s to %s'\nArguments: ('ana',)", "Message: 'from %s to %s'\nArguments: [value]"]),
    Row("account-name", Network, Words(ANY, accounts::NAMES, ANY), accounts::after_name,
        ["account ‹d12› is closed", "account [account] is closed"]),
    Row("account-prefix", Network, Words(ANY, "org proj acct wrkspc", Set::of("-_")), accounts::prefixed,
        ["for proj_‹a24›", "for [account]"]),
    Row("unresolved-host", Network, Words(ANY, "getaddrinfo translate", ANY), network::unresolved,
        ["getaddrinfo ENOTFOUND billing", "getaddrinfo ENOTFOUND [host]"]),
    Row("ec2-name", Network, Words(ANY, "ip", Set::of("-")), network::address_name,
        ["on ip-10-0-3-17", "on [host]"]),
    Row("statement", Sql, Words(ANY, sql::VERBS, SPACE), sql::statement,
        ["failed: SELECT a FROM b", "failed: [sql]"]),
    Row("statement-line", Sql, Words(ANY, "line", BLANK), sql::numbered_line,
        ["LINE 1: ...ame = 'ana' andd", "LINE 1: [sql]"]),
    Row("sql-values", Sql, Words(ANY, sql_values::NAMES, ANY), sql_values::after_name,
        ["Duplicate entry 'ana' for key 1", "Duplicate entry '[values]' for key 1"]),

    Row("frame-line", Stacks, mark(ANY, "\n", DIGIT.with(" \t.-[")), stacks::line,
        ["IOException\n\t... 12 more", "IOException"]),
    Row("browser-frame", Stacks, mark(ANY, "@", GRAPHIC), stacks::browser_frame,
        ["Error\nmap@[native code]", "Error"]),
    Row("php-frame", Stacks, mark(ANY, "#", DIGIT), stacks::php_frame,
        ["Error\n#2 {main}", "Error"]),
    Row("url", Urls, mark(ALNUM, ":", Set::of("/")), urls::at_scheme,
        ["to redis://cache.example.com/0", "to [database_url]"]),
    Row("url-host", Network, mark(LETTER, ":", Set::of("/")), network::url_host,
        ["http://billing:8080/v1", "http://[host]:8080/v1"]),
    Row("ipv6", Network, mark(ALNUM, ":", ALNUM.with(":")), network::ipv6,
        ["to fd12:3456::1", "to [ip]"]),
    Row("colon-token", Tokens, mark(DIGIT.with("t"), ":", ALNUM), tokens::at_colon,
        ["/bot‹d10›:AA‹a33›/getMe", "/bot[secret]/getMe"]),
    Row("location-frame", Stacks, mark(LETTER.with(")"), ":", DIGIT), |context, at| stacks::frame_at_location(context.text, at),
        ["Error\n\tfrom a.rb:3:in `run'", "Error"]),
    Row("colon-path", Paths, mark(LETTER, ":", DIGIT.with("/\\")), paths::at_colon,
        ["open C:\\app\\a.txt", "open [path]"]),
    Row("field", Credentials, mark(KEY_END, ":", ANY), credentials::assignment,
        ["{\"pw\": \"open sesame\"}", "{\"pw\": \"[secret]\"}"]),
    Row("assignment", Credentials, mark(KEY_END, "=", ANY), credentials::assignment,
        ["DB_PASSWORD=ELEPHANT", "DB_PASSWORD=[secret]"]),
    Row("wide-name", Credentials, mark(WIDE, " :\"'", GRAPHIC.with(" ")), sentences::after_wide_name,
        ["كلمة المرور هي ‹a16›", "كلمة المرور هي [secret]"]),
    Row("pair", Credentials, mark(QUOTE, ",", QUOTE.with(" b(\t\r\n")), credentials::pair,
        ["('x-api-key', 'opaque')", "('x-api-key', '[secret]')"]),
    Row("quoted", Credentials, mark(QUOTE.with(" ([=b\0\n").with_range(0x80, 0xff), "\"'`", GRAPHIC.with(" ").without(",:/")), echoes::quoted,
        ["invalid literal for int(): '‹a16›'", "invalid literal for int(): '[value]'"]),
    Row("element", Credentials, mark(NAME.with("\"'"), ">", ANY), markup::element,
        ["<Password>open sesame</Password>", "<Password>[secret]</Password>"]),
    Row("cell", Credentials, BAR, markup::cell,
        ["| API key | ‹h32› |", "| API key | [secret] |"]),
    Row("private-key", Tokens, mark(ANY, "-", Set::of("-")), private_keys::at_armour,
        ["bad ‹a64›\n-----END PRIVATE KEY-----", "bad [private_key]"]),
    Row("flag", Credentials, mark(QUOTE.with(" "), "-", LETTER.with("-")), flags::flag,
        ["mysql -phunter shop", "mysql -p[secret] shop"]),
    Row("entra-secret", Tokens, mark(Set::of("Q"), "~", ANY), tokens::entra_secret,
        ["sent abc8Q~‹a9›.‹a9›-‹a14›", "sent [secret]"]),
    Row("crypt-hash", Tokens, mark(ANY, "$", ALNUM.with("$")), tokens::password_hash,
        ["for $2b$12$‹a53›", "for [secret]"]),
    Row("ldap-hash", Tokens, mark(ANY, "{", Set::of("S")), tokens::password_hash,
        ["for {SSHA}‹a32›", "for [secret]"]),
    Row("slash-path", Paths, mark(BEFORE_PATH, "/", ANY.without("/ ")), paths::at_slash,
        ["open /srv/app/.env: denied", "open [path]: denied"]),
    Row("backslash-path", Paths, mark(ANY.without("\\"), "\\", ANY), paths::at_backslash,
        ["open \\\\files\\hr", "open [path]"]),
    Row("bare-login", Urls, mark(ANY, "@", NAME.with("/")), urls::bare_login,
        ["dial app:hunter@tcp(db)/shop", "dial [database_url]"]),
    Row("email", Personal, mark(ANY, "@", NAME.with_range(0x80, 0xdf)), personal::email,
        ["for ana@example.com", "for [email]"]),
    Row("phone", Personal, mark(QUOTE.with(" (=:\0"), "+", DIGIT), personal::phone,
        ["to +1 (202) 555-0143.", "to [phone]."]),
    Row("host", Network, Words(Set::of("."), network::ENDINGS, ANY), network::host,
        ["to llm.internal", "to [host]"]),
    Row("statement-caret", Sql, mark(Set::of(" -"), "^", SPACE.with("\0\"-")), sql::above_caret,
        ["ZEILE 1: ...ame = 'ana' andd\n     ^", "ZEILE 1: [sql]\n     ^"]),
    Row("failing-row", Sql, mark(WIDE.with(" \""), "(", ANY), sql_values::failing_row,
        ["Fehlgeschlagene Zeile enthält (7, ana).", "Fehlgeschlagene Zeile enthält ([values])."]),
    Row("statement-values", Sql, mark(QUOTE, ",", Set::of(" ")), sql_values::beside_statement,
        ["('SELECT a FROM b', ('ana', 7))", "('[sql]', ([values]))"]),
    Row("key-values", Sql, mark(Set::of(")"), "=", Set::of("(")), |context, at| sql_values::row(context, at + 2),
        ["Ya existe la llave (login)=(ana).", "Ya existe la llave (login)=([values])."]),
];
