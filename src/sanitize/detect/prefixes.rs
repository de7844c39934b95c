//! The formats of vendors' tokens. Most are from the rules of gitleaks, betterleaks, TruffleHog and Kingfisher.

use super::prelude::*;
use std::{ops::RangeInclusive, sync::LazyLock};

pub static BASE64: Set = NAME.with("+/=");

/// What follows a prefix.
#[derive(Clone, Copy, PartialEq)]
pub enum Body {
    /// The prefix is proof enough, even if the token is cut short or glued to a word.
    Any,
    /// The same, with dots or padding inside.
    Dotted,
    /// The same, in base64.
    Base64,
    /// Names begin this way too, so the rest must look random, or be longer than any word.
    Random,
    /// Capitals and digits only.
    Capitals,
    /// The prefix is common, so the rest must be one long, random word.
    Long,
    /// The same, but dashes and underscores may part it, and it has letters of both cases.
    Mixed,
    /// The prefix is common, so the rest must be several random words, joined by dots.
    Chain,
}

#[cfg(test)]
pub struct Row {
    pub id: &'static str,
    pub body: Body,
    pub prefixes: &'static str,
    /// What follows each prefix in the test.
    pub example: &'static str,
}

macro_rules! rows {
    ($($id:literal $body:ident $example:literal $prefixes:literal,)*) => {
        const LISTS: &[&str] = &[$($prefixes,)*];
        const BODIES: &[Body] = &[$(Body::$body,)*];
        #[cfg(test)]
        pub const ROWS: &[Row] = &[$(Row { id: $id, body: Body::$body, prefixes: $prefixes, example: $example },)*];
    };
}

// Prefixes are case-sensitive and have at least three bytes, and the first row that fits wins.
rows! {
    // OpenAI, Anthropic, OpenRouter, Langfuse, MiniMax, Groq, Perplexity, NVIDIA, LangSmith, Pinecone, Tavily, Together,
    // Weights & Biases, Apify
    "models" Any "‹a40›" "sk-proj- sk-svcacct- sk-admin- sk-ant- sk-or-v1- sk-lf- sk-api- gsk_ pplx- nvapi- lsv2_ pcsk_ tvly-
        tgp_v1_ wandb_v1_ apify_api_",
    // OpenAI and its imitators, xAI, Hugging Face, Replicate, Cerebras, Fireworks, ElevenLabs, Jina, E2B, RunPod
    "models-short" Random "‹l48›" "sk- xai- hf_ api_org_ r8_ csk- fw_ sk_ jina_ e2b_ rpa_",
    // Voyage, Resend, Brave, ClickHouse, Scalingo, OpenShift
    "common-parted" Mixed "‹a8›_‹a24›" "pa- re_ BSA 4b1d tk-us- sha256~",
    "aws-key-id" Capitals "‹c16›" "AKIA ASIA ABIA ACCA A3T",
    // Alibaba Cloud, Tencent Cloud, npm, Prefect, Sourcegraph, ReadMe, Cloudflare, SettleMint, SonarQube
    "clouds-short" Random "‹a32›" "LTAI AKID npm_ pnu_ sgp_ rdme_ cfut_ cfat_ cfk_ v1.0- sm_aat_ sm_pat_ sm_sat_ sqp_ squ_ sqa_",
    // Bedrock, Baidu, Fly.io, Sentry, Grafana, 1Password, Atlassian, Bitbucket, Artifactory, Docker Swarm
    "clouds-base64" Base64 "‹a21›/‹a40›=" "ABSK bedrock-api-key- bce-v3/ fm1a_ fm1r_ fm2_ sntrys_ glc_ ops_eyJ ATATT3 ATCTT3
        ATBB BBDC- AKCp cmVmd SWMKEY-",
    // Google, DigitalOcean, Fly.io, Netlify, Vercel, Supabase, Neon, Tailscale, Pulumi, Heroku, Docker, MongoDB, DataStax
    "clouds" Any "‹a35›" "AIza GOCSPX- 1//0 dop_v1_ doo_v1_ dor_v1_ fo1_ nfp_ vck_ vcp_ vci_ vca_ vcr_ sbp_ sb_secret_ napi_
        tskey- pul- HRKU- dckr_pat_ dckr_oat_ SWMTKN- mdb_sa_sk_ AstraCS: CCDB1_",
    "1password" Random "‹c6›-‹c11›-‹c5›-‹c5›-‹c5›" "A3-",
    // Harness, Authress
    "common-dotted" Chain "‹a22›.‹a24›.‹a20›" "pat. sat. sc_ ext_ scauth_ authress_",
    // Google, PlanetScale, Vault, Doppler, Dynatrace, Terraform
    "clouds-dotted" Dotted "‹a24›.‹a64›" "ya29. AQ.Ab pscale_tkn_ pscale_pw_ pscale_oauth_ hvs. hvb. hvr. dp.st. dp.pt. dp.sa.
        dp.ct. dt0c01. atlasv1.",
    // age, Grafana, New Relic, Sentry, PostHog, Postman, Buildkite, CircleCI, Contentful, 42
    "tools" Any "‹h40›" "AGE-SECRET-KEY- glsa_ NRAK- NRII- NRIQ- sntryu_ phx_ PMAK- bkua_ CCIPAT_ CFPAT- s-s4t2",
    // GitHub, GitLab, PyPI, RubyGems, Clojars
    "code" Any "‹a36›" "ghp_ gho_ ghu_ ghr_ github_pat_ GR1348941 pypi-Ag rubygems_ CLOJARS_",
    "code-dotted" Dotted "‹a27›.01.‹a9›" "ghs_ glpat- gldt- glrt- glptt- glcbt- gloas- glft- glsoat- glffct- glimt- glagent-",
    // Slack, Brevo, Notion, Linear, Figma, HubSpot, Typeform
    "work" Any "‹d13›-‹a24›" "xoxb- xoxp- xoxa- xoxr- xoxs- xoxc- xoxe- xoxo- xapp- xkeysib- ntn_ lin_api_ figd_ pat-na1-
        pat-eu1- tfp_",
    // SendGrid, Slack, MailerSend, Frame.io, Duffel
    "work-dotted" Dotted "‹a22›.‹a43›" "SG. xoxe. mlsn. fio-u- duffel_live_ duffel_test_",
    // Stripe, Shopify, Square, Razorpay, Paddle, Polar, Flutterwave, Shippo, EasyPost
    "commerce" Any "‹a32›" "sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_ whsec_ shpat_ shpss_ shpca_ shppa_ sq0atp-
        sq0csp- EAAA rzp_live_ pdl_live_ polar_oat_ polar_pat_ FLWSECK shippo_live_ shippo_test_
        EZAK EZTK",
    // Firecrawl, Mailgun, OpenAI sessions, LlamaCloud, Devin, Databricks, Notion, Meta, Adobe, Infracost, Render, Deno,
    // Octopus Deploy
    "common-word" Long "‹h32›" "fc- key- sess- ek_ llx- cog_ dapi secret_ EAA p8e- ico- rnd_ ddp_ ddw_ API-",
    // JSON Web Tokens, also with white space in their header; PASETO
    "signed" Dotted "‹a33›.‹a60›.‹a43›" "eyJ eyAi ewogI v2.local. v4.local.",
    // Fernet; a JSON Web Token in base64; private keys without their armour, or with it in base64
    "encoded" Base64 "‹a30›+‹a30›==" "gAAAAA ZXlK MIIEv MIIEo MIIEp MIIJK MIIJQ MHcCAQEE MIGHAgEA MC4CAQAw b3BlbnNzaC1rZXk
        LS0tLS1CRUdJTi",
}

/// A hash table of the prefixes, by their first three bytes. It is built at first use, since it would compress badly.
pub struct Index {
    /// The number of each slot's first entry, counted from 1.
    slots: [u16; SLOTS],
    /// A prefix, its body, and the number of the slot's next entry.
    entries: Vec<(&'static [u8], Body, u16)>,
}

const SLOTS: usize = 4096;

#[inline(always)]
fn slot(opening: u64) -> usize {
    ((opening as u32 & 0xff_ffff).wrapping_mul(0x9e37_79b1) >> 20) as usize
}

pub static INDEX: LazyLock<Index> = LazyLock::new(|| {
    let mut index = Index { slots: [0; SLOTS], entries: Vec::new() };
    for (list, &body) in LISTS.iter().zip(BODIES).rev() {
        for prefix in list.as_bytes().split(u8::is_ascii_whitespace).filter(|it| !it.is_empty()) {
            let first = &mut index.slots[slot(Text(prefix).eight(0))];
            index.entries.push((prefix, body, *first));
            *first = index.entries.len() as u16;
        }
    }
    index
});

impl Index {
    /// Whether a prefix may begin with these bytes, as [`Text::eight`] gives them.
    #[inline(always)]
    pub fn may_begin(&self, opening: u64) -> bool {
        self.slots[slot(opening)] != 0
    }

    /// The first thing that `accept` makes of the length and the body of a prefix that stands at `at`.
    pub fn find<T>(&self, text: Text, at: usize, accept: impl Fn((usize, Body)) -> Option<T>) -> Option<T> {
        let mut number = self.slots[slot(text.eight(at))];
        while let Some(&(prefix, body, next)) = self.entries.get(usize::from(number).wrapping_sub(1)) {
            if text.has_exactly(at, prefix)
                && let Some(found) = accept((prefix.len(), body))
            {
                return Some(found);
            }
            number = next;
        }
        None
    }
}

pub enum Part {
    /// Stands before the token, and stays.
    After(&'static str),
    Exactly(&'static str),
    /// At least and at most so many of these bytes.
    Run(&'static Set, usize, usize),
}
use Part::{After, Exactly, Run};

pub struct Form {
    /// How long the run of letters and digits is that opens the token.
    pub first_word: RangeInclusive<usize>,
    pub parts: &'static [Part],
    #[cfg(test)]
    pub id: &'static str,
    #[cfg(test)]
    pub example: &'static str,
}

macro_rules! forms {
    ($($id:literal $example:literal $first_word:expr => $parts:expr,)*) => {
        pub static FORMS: &[Form] =
            &[$(Form { first_word: $first_word, parts: &$parts, #[cfg(test)] id: $id, #[cfg(test)] example: $example },)*];
    };
}

forms! {
    "airtable" "pat‹a14›.‹h64›" 17..=17 => [Exactly("pat"), Run(&ALNUM, 14, 14), Exactly("."), Run(&HEX, 64, 64)],
    "azure" "‹a52›JQQJ99‹a26›" 76..=96 => [Run(&ALNUM, 52, 52), Exactly("JQQJ99"), Run(&ALNUM, 18, 64)],
    "discord" "M‹a25›.‹a6›.‹a38›" 24..=28 =>
        [Run(&Set::of("MNO"), 1, 1), Run(&ALNUM, 23, 27), Exactly("."), Run(&NAME, 6, 6), Exactly("."), Run(&NAME, 27, 99)],
    "facebook" "‹d15›|‹a27›" 15..=16 => [Run(&DIGIT, 15, 16), Run(&Set::of("|%"), 1, 1), Run(&NAME, 27, 40)],
    "mailchimp" "‹h32›-us12" 32..=32 => [Run(&HEX, 32, 32), Exactly("-us"), Run(&DIGIT, 1, 2)],
    "maxmind" "‹a29›_mmk" 29..=29 => [Run(&ALNUM, 29, 29), Exactly("_mmk")],
    "salesforce" "00‹a13›!‹a96›" 15..=15 => [Exactly("00"), Run(&ALNUM, 13, 13), Exactly("!"), Run(&DOTTED_NAME, 80, 260)],
    "twilio" "SK‹h32›" 34..=34 => [Exactly("SK"), Run(&HEX, 32, 32)],
    "vault" "s.‹a24›" 24..=24 => [After("s."), Run(&ALNUM, 24, 24)],
    "zhipu" "‹h32›.‹a16›" 32..=32 => [Run(&HEX, 32, 32), Exactly("."), Run(&ALNUM, 16, 16)],
}
