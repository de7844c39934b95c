//! The built-in rules. Where several rows are asked at one place, the first that finds something decides.
//!
//! Only the compiler and the tests read this table: ids and examples are not shipped.

use super::context::Context;
use super::detect::{
    accounts, credentials, echoes, flags, judge, markup, network, paths, personal, private_keys, sentences, sql,
    sql_values, stacks, tokens, tracebacks, urls,
};
use super::rule::{Redaction, RuleGroup, RuleGroup::*};
use crate::base::text::{ALNUM, DIGIT, GRAPHIC, LETTER, NAME, QUOTE, SPACE, Set};

/// Looks at one position. A finding may begin before it or after it.
pub type Detector = fn(&mut Context, usize) -> Option<Redaction>;

/// Where a detector is asked. A word is a run of ASCII letters and digits.
#[expect(clippy::large_enum_variant, reason = "no trigger exists at run time")]
pub enum Trigger {
    /// At one of these words, in any case. The index is a hash, so the detector checks the word again.
    Words(&'static str),
    /// At a word that may begin with a token's prefix.
    TokenPrefix,
    /// At any word with this byte before it, this first byte and at least this length.
    Shape { before: Set, first: Set, shortest: usize },
    /// At any other byte, between these two. The detector relies on all three.
    Mark { before: Set, mark: Set, after: Set },
}
use Trigger::{TokenPrefix, Words};

#[cfg_attr(not(test), expect(dead_code, reason = "ids and examples are for the tests"))]
pub struct Row {
    pub id: &'static str,
    pub group: RuleGroup,
    pub trigger: Trigger,
    pub detector: Detector,
    /// A text that needs this row, and what it becomes.
    pub example: [&'static str; 2],
}

const fn row(
    id: &'static str,
    group: RuleGroup,
    trigger: Trigger,
    detector: Detector,
    example: [&'static str; 2],
) -> Row {
    Row { id, group, trigger, detector, example }
}

const fn shape(before: Set, first: Set, shortest: usize) -> Trigger {
    Trigger::Shape { before, first, shortest }
}

const fn mark(before: Set, marks: &str, after: Set) -> Trigger {
    Trigger::Mark { before, mark: Set::of(marks), after }
}

const fn one_of(bytes: &str) -> Set {
    Set::of(bytes)
}

const ANY: Set = Set::of("").with_range(0, 0xff);
const WIDE: Set = Set::of("").with_range(0x80, 0xff);
const KEY_END: Set = NAME.with("\"'`] \t").with_range(0x80, 0xff);
const BEFORE_PATH: Set = SPACE.with("\0\"'`([{=:,;|>@~IL").with_range(0x80, 0xff);
/// `|`, or the first byte of `│`.
const BAR: Trigger = Trigger::Mark { before: LETTER.with(" "), mark: one_of("|").with_range(0xe2, 0xe2), after: ANY };

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    row("token-prefix", Tokens, TokenPrefix, tokens::at_prefix,
        ["with hf_‹a12›", "with [secret]"]),
    row("ipv4", Network, shape(ANY, one_of("1"), 2), network::ipv4,
        ["to 10.0.3.17:5432", "to [ip]:5432"]),
    row("aws-account", Network, shape(ANY, DIGIT, 12), accounts::aws_number,
        ["‹d12›.dkr.ecr.aws", "[account].dkr.ecr.aws"]),
    row("glued-token", Tokens, shape(ANY, ALNUM, 20), tokens::in_long_word,
        ["keyAIza‹a35›", "key[secret]"]),
    row("glued-prefix", Tokens, shape(one_of("-_"), ALNUM, 8), tokens::in_long_word,
        ["keyxoxb-‹d12›-‹d13›-‹a12›", "key[secret]"]),
    row("token-form", Tokens, shape(ANY, ALNUM, 15), tokens::by_form,
        ["with ‹h32›.‹a16›", "with [secret]"]),
    row("card", Personal, shape(ANY, one_of("23456"), 4), personal::card,
        ["4242 4242 4242 4242 was declined", "[card] was declined"]),
    row("wide-name-glued", Credentials, shape(WIDE, ALNUM, 1), sentences::after_wide_name,
        ["密码是‹a16›，不对", "密码是[secret]，不对"]),
    row("bare-word", Credentials, shape(one_of(" ("), ALNUM, 10), echoes::bare_word,
        ["unexpected ‹a16› at 3", "unexpected [value] at 3"]),

    row("at-frame", Stacks, Words("at"), stacks::at_frame,
        ["Error\n    at run (node:internal/main:3:9)", "Error"]),
    row("python-frame", Stacks, Words("file"), tracebacks::frame,
        ["  File \"a.py\", line 3, in f\n    g()\nKeyError", "KeyError"]),
    row("traceback", Stacks, Words("traceback"), tracebacks::heading,
        ["╭─ Traceback (most recent call last) ─╮\n│ x = 1 │\n╰─╯\nKeyError", "KeyError"]),
    row("stack-heading", Stacks, Words("goroutine stack"), stacks::heading,
        ["panic\ngoroutine 1 [running]:", "panic"]),
    row("jdbc", Urls, Words("jdbc"), urls::jdbc,
        ["no driver for jdbc:h2:mem:shop", "no driver for [database_url]"]),
    row("webhook-path", Urls, Words("services workflows triggers webhooks hook"), urls::webhook_path,
        ["with url: /services/T0‹c9›/B0‹c9›/‹a24›", "with url: /services/[secret]"]),
    row("scheme", Credentials, Words("bearer basic"), judge::scheme,
        ["sent Bearer ‹h32›", "sent Bearer [secret]"]),
    row("sentence", Credentials, Words(sentences::NAMES), sentences::after_name,
        ["the key is ‹h32›", "the key is [secret]"]),
    row("echo", Credentials, Words(echoes::NAMES), echoes::after_name,
        ["[type=int_type, input_value='my notes', input_type=str]", "[type=int_type, input_value='[value]', input_type=str]"]),
    row("body", Credentials, Words(echoes::BODIES), echoes::body,
        ["sent {'prompt': 'my notes'}", "sent {'prompt': '[value]'}"]),
    row("log-arguments", Credentials, Words("arguments"), echoes::log_arguments,
        ["Message: 'from %s to %s'\nArguments: ('ana',)", "Message: 'from %s to %s'\nArguments: [value]"]),
    row("account-name", Network, Words(accounts::NAMES), accounts::after_name,
        ["account ‹d12› is closed", "account [account] is closed"]),
    row("account-prefix", Network, Words("org proj acct wrkspc"), accounts::prefixed,
        ["for proj_‹a24›", "for [account]"]),
    row("unresolved-host", Network, Words("getaddrinfo translate"), network::unresolved,
        ["getaddrinfo ENOTFOUND billing", "getaddrinfo ENOTFOUND [host]"]),
    row("ec2-name", Network, Words("ip"), network::address_name,
        ["on ip-10-0-3-17", "on [host]"]),
    row("statement", Sql, Words(sql::VERBS), sql::statement,
        ["failed: SELECT a FROM b", "failed: [sql]"]),
    row("statement-line", Sql, Words("line"), sql::numbered_line,
        ["LINE 1: ...ame = 'ana' andd", "LINE 1: [sql]"]),
    row("sql-values", Sql, Words(sql_values::NAMES), sql_values::after_name,
        ["Duplicate entry 'ana' for key 1", "Duplicate entry '[values]' for key 1"]),

    row("frame-line", Stacks, mark(ANY, "\n", DIGIT.with(" \t.-[")), stacks::line,
        ["IOException\n\t... 12 more", "IOException"]),
    row("browser-frame", Stacks, mark(ANY, "@", GRAPHIC), stacks::browser_frame,
        ["Error\nmap@[native code]", "Error"]),
    row("php-frame", Stacks, mark(ANY, "#", DIGIT), stacks::php_frame,
        ["Error\n#2 {main}", "Error"]),
    row("url", Urls, mark(ALNUM, ":", one_of("/")), urls::at_scheme,
        ["to redis://cache.example.com/0", "to [database_url]"]),
    row("url-host", Network, mark(LETTER, ":", one_of("/")), network::url_host,
        ["http://billing:8080/v1", "http://[host]:8080/v1"]),
    row("ipv6", Network, mark(ALNUM, ":", ALNUM.with(":")), network::ipv6,
        ["to fd12:3456::1", "to [ip]"]),
    row("colon-token", Tokens, mark(DIGIT.with("t"), ":", ALNUM), tokens::at_colon,
        ["/bot‹d10›:AA‹a33›/getMe", "/bot[secret]/getMe"]),
    row("location-frame", Stacks, mark(LETTER.with(")"), ":", DIGIT), stacks::location,
        ["Error\n\tfrom a.rb:3:in `run'", "Error"]),
    row("colon-path", Paths, mark(LETTER, ":", DIGIT.with("/\\")), paths::at_colon,
        ["open C:\\app\\a.txt", "open [path]"]),
    row("field", Credentials, mark(KEY_END, ":", ANY), credentials::assignment,
        ["{\"pw\": \"open sesame\"}", "{\"pw\": \"[secret]\"}"]),
    row("assignment", Credentials, mark(KEY_END, "=", ANY), credentials::assignment,
        ["DB_PASSWORD=ELEPHANT", "DB_PASSWORD=[secret]"]),
    row("wide-name", Credentials, mark(WIDE, " :\"'", GRAPHIC.with(" ")), sentences::after_wide_name,
        ["كلمة المرور هي ‹a16›", "كلمة المرور هي [secret]"]),
    row("pair", Credentials, mark(QUOTE, ",", QUOTE.with(" b(\t\r\n")), credentials::pair,
        ["('x-api-key', '‹h32›')", "('x-api-key', '[secret]')"]),
    row("quoted", Credentials, mark(QUOTE.with(" ([=b\0\n").with_range(0x80, 0xff), "\"'`", GRAPHIC.with(" ").without(",:/")), echoes::quoted,
        ["invalid literal for int(): '‹a16›'", "invalid literal for int(): '[value]'"]),
    row("element", Credentials, mark(NAME.with("\"'"), ">", ANY), markup::element,
        ["<Password>open sesame</Password>", "<Password>[secret]</Password>"]),
    row("cell", Credentials, BAR, markup::cell,
        ["| API key | ‹h32› |", "| API key | [secret] |"]),
    row("private-key", Tokens, mark(ANY, "-", one_of("-")), private_keys::at_armour,
        ["bad ‹a64›\n-----END PRIVATE KEY-----", "bad [private_key]"]),
    row("flag", Credentials, mark(QUOTE.with(" "), "-", LETTER.with("-")), flags::flag,
        ["mysql -phunter shop", "mysql -p[secret] shop"]),
    row("entra-secret", Tokens, mark(one_of("Q"), "~", ANY), tokens::entra_secret,
        ["sent abc8Q~‹a9›.‹a9›-‹a14›", "sent [secret]"]),
    row("crypt-hash", Tokens, mark(ANY, "$", ALNUM.with("$")), tokens::password_hash,
        ["for $2b$12$‹a53›", "for [secret]"]),
    row("ldap-hash", Tokens, mark(ANY, "{", one_of("S")), tokens::password_hash,
        ["for {SSHA}‹a32›", "for [secret]"]),
    row("slash-path", Paths, mark(BEFORE_PATH, "/", ANY.without("/ ")), paths::at_slash,
        ["open /srv/app/.env: denied", "open [path]: denied"]),
    row("backslash-path", Paths, mark(ANY.without("\\"), "\\", ANY), paths::at_backslash,
        ["open \\\\files\\hr", "open [path]"]),
    row("bare-login", Urls, mark(ANY, "@", NAME.with("/")), urls::bare_login,
        ["dial app:hunter@tcp(db)/shop", "dial [database_url]"]),
    row("email", Personal, mark(ANY, "@", NAME.with_range(0x80, 0xdf)), personal::email,
        ["for ana@example.com", "for [email]"]),
    row("phone", Personal, mark(QUOTE.with(" (=:\0"), "+", DIGIT), personal::phone,
        ["to +1 (202) 555-0143.", "to [phone]."]),
    row("host", Network, Words(network::ENDINGS), network::host,
        ["to llm.internal", "to [host]"]),
    row("statement-caret", Sql, mark(one_of(" -"), "^", SPACE.with("\0\"-")), sql::above_caret,
        ["ZEILE 1: ...ame = 'ana' andd\n     ^", "ZEILE 1: [sql]\n     ^"]),
    row("failing-row", Sql, mark(WIDE.with(" \""), "(", ANY), sql_values::failing_row,
        ["Fehlgeschlagene Zeile enthält (7, ana).", "Fehlgeschlagene Zeile enthält ([values])."]),
    row("statement-values", Sql, mark(QUOTE, ",", one_of(" ")), sql_values::beside_statement,
        ["('SELECT a FROM b', ('ana', 7))", "('[sql]', ([values]))"]),
    row("key-values", Sql, mark(one_of(")"), "=", one_of("(")), sql_values::of_key,
        ["Ya existe la llave (login)=(ana).", "Ya existe la llave (login)=([values])."]),
];
