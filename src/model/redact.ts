export const HIDDEN = 'REDACTED';

/** As in VAULT_SECRET_ID and PASSWORD_PROXY. TOKEN_FILE and its like say where a secret is, or how long it lasts. */
const NAME_SUFFIX = String.raw`(?:_(?!\w{0,40}(?:file|path|dir|url|name|ttl|timeout))\w{1,40})?`;
const SECRET_NAME = String.raw`(?:(?:passw(?:or)?d|passphrase|secrets?|token)${NAME_SUFFIX}|credentials?|creds|authorization|signature|(?:api|access|secret|private|account|license|auth|certificate)[_-]?key(?:[_-]?id)?|key-data|_(?:key|pass|pwd?|auth)|(?<![\w-])(?:auth|sig|pass)|(?<=[?&])(?:key|code))`;
const VALUE = String.raw`"(?:[^"\\\n]|\\.){0,65536}"|'[^'\n]{0,65536}'|[^\s"'{[|>#&;,})\\][^\s"']*`;
const ASSIGNMENT = new RegExp(
  String.raw`(${SECRET_NAME}\\?["']?[ \t]{0,40}[:=][ \t]{0,40}(?:\[[ \t]{0,40}(?=["']))?)(\\"[^"\n]{0,65536}"|(?<==)[#&;,{|>][^\s"']{4,}|${VALUE})`,
  'gi',
);
/** Quoted as a whole, as in Environment=, so that the value may hold spaces. Flags that follow are no part of it. */
const QUOTED_ASSIGNMENT = new RegExp(
  String.raw`((["'])\w{0,80}${SECRET_NAME}=)((?:(?!\2| -)[^\n]){1,1024})(?=\2)`,
  'gi',
);
const SECRET_OPTION = [
  '--[a-z-]{0,40}(?:password|token|secret|creds|auth|certificate-key)',
  String.raw`(?:login [^\n|;&]{0,200}|sshpass )-p`,
  String.raw`set [\w.]{0,40}(?:password|token|secret|access_key)\w{0,20}`,
].join('|');
const FLAG = new RegExp(String.raw`((?:(?<![\w-])(?:${SECRET_OPTION}))[ \t]+)(?!-)(${VALUE})`, 'g');
/** Switches, numbers of few digits, and references to a secret that lies elsewhere. */
const HARMLESS_VALUE =
  /^(?:(?:true|false|yes|no|on|off|null|\d{0,3})(?:$|[,}\]])|\$\(|\$\{\w+(?::?[-?]\$?\{?[A-Z_]*\}?)?\}|`|\$[A-Z_]+$|\/(?:etc|var|run|root|opt|home|usr)\/|<[\w -]*>?$)/i;

const WHOLE_SECRETS: readonly [RegExp, string][] = [
  // A proxy's password may hold any character, and its URL may lack a scheme.
  [/(proxy["']?[ \t]{0,40}[:=][ \t]{0,40}["']?(?:\w{1,10}:\/\/)?)(?:[^\s"']|'(?=\w)){1,1024}@/gi, `$1${HIDDEN}@`],
  [/(:\/\/)[^\s/"']{1,1024}@(?!sha256:)/g, `$1${HIDDEN}@`],
  // A password with a slash or a quote in it. A port and a path would start with digits.
  [/(:\/\/)[\w.%-]{1,256}:(?!\d{1,5}\/)(?:[^\s"']|'(?=\w)){1,1024}@(?!sha256:)/g, `$1${HIDDEN}@`],
  [/(iscsi:)[^\s@]{1,1024}@/g, `$1${HIDDEN}@`],
  [/(\b(?:echo|printf) )(?!["']?\$)[^\s|][^\n|]{0,1024}?(?= ?\|[^\n|]{0,200}--password-stdin)/g, `$1${HIDDEN}`],
  // HTTP headers carry credentials under any name.
  [/(--manifest-url-header[= ]["']?[\w-]{1,80}: ?)[^\s"']+/g, `$1${HIDDEN}`],
  [/(Authorization: (?:token|apikey) )[^\s"']+/gi, `$1${HIDDEN}`],
  [/(\s(?:-u|--user|--proxy-user)[ =]["']?)[^\s:"']{1,256}:[^\s"']+/g, `$1${HIDDEN}`],
  [/\b(Bearer|Basic) (?![a-z]+\b(?![-+/=._~]))[\w+/=.~-]{6,}/g, `$1 ${HIDDEN}`],
  [/(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g, HIDDEN],
  [/\bsha256~[\w-]{20,}/g, HIDDEN],
  // A kubeadm bootstrap token.
  [/(?<![\w.-])[a-z0-9]{6}\.(?=[a-z]{0,15}\d)[a-z0-9]{16}(?![\w-]|\.\w)/g, HIDDEN],
];
const PRIVATE_KEY = /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----)((?:[\w+/=\s:,\\]|-(?!-))*)/g;

/** YAML's block scalars, and TOML's triple quotes. */
const BLOCK = new RegExp(
  String.raw`^(([ \t]{0,80})[\w-]{0,80}${SECRET_NAME}: [|>][-+]?\r?\n)((?:\2[ \t].*\r?\n?)+)`,
  'gim',
);
const TRIPLE_QUOTED = new RegExp(String.raw`(${SECRET_NAME} ?= ?("""|'''))([^]{0,65536}?)(?=\2)`, 'gi');
/** A quote that is never closed, in a file that does not parse. */
const OPEN_QUOTE = new RegExp(String.raw`(${SECRET_NAME}[ \t]{0,40}[:=][ \t]{0,40}["'])[^"'\n]+$`, 'gim');
const HEADERS = /^([ \t]{0,80}"?staticPodURLHeader"?:)([ \t]*\{.*|[ \t]*\r?\n(?:[ \t].*\r?\n?)+)/gm;
/** The whole value of a setting whose name tells nothing. */
const LONG_VALUE = /((?:=|: ) ?["']?)([A-Za-z0-9][\w+/-]{19,}={0,2})(?=["'\s]|$)/g;

/** Every pattern above but the last needs one of these. Most reports have none, and never compile the rest. */
const SUSPECT =
  /(?:(?:pass|secret|token)\w{0,47}|cred\w{1,7}|auth\w{0,9}|sig\w{0,6}|key[\w-]{0,5}|_pwd?|header|code)\\?["']?[ \t]{0,40}[:=]|@|\s-[up]|--[a-z-]{0,40}(?:user|password|token|secret|creds|auth|key|header)|set \S{0,40}(?:password|token|secret|key)|bearer |basic |eyJ|sha256~|PRIVATE KEY|\.[a-z0-9]{16}/i;

/** Hides secrets. Quotes and line breaks stay, so a redacted file parses as before and keeps its line numbers. */
export function redact(text: string): string {
  const clean = SUSPECT.test(text) ? hideRecognised(text) : text;
  return clean.replace(LONG_VALUE, (match, head: string, value: string) =>
    looksRandom(value) ? head + HIDDEN : match,
  );
}

function hideRecognised(text: string): string {
  const hideLines = (body: string): string => body.replace(/\S.*/g, HIDDEN);
  const hideBody = (_: string, head: string, _part: string, body: string): string => head + hideLines(body);
  let clean = text.replace(PRIVATE_KEY, (_, head: string, body: string) => head + hideLines(body));
  if (/: [|>]/.test(clean)) clean = clean.replace(BLOCK, hideBody);
  if (/"""|'''/.test(clean)) clean = clean.replace(TRIPLE_QUOTED, hideBody);
  for (const [pattern, replacement] of WHOLE_SECRETS) clean = clean.replace(pattern, replacement);
  return clean
    .replace(HEADERS, (_, head: string, body: string) => head + body.replace(/(- |\[)[^\]\r\n]+/g, `$1${HIDDEN}`))
    .replace(OPEN_QUOTE, `$1${HIDDEN}`)
    .replace(QUOTED_ASSIGNMENT, (match, name: string, _quote, value: string) =>
      HARMLESS_VALUE.test(value) ? match : name + HIDDEN,
    )
    .replace(ASSIGNMENT, hideValue)
    .replace(FLAG, hideValue);
}

/** Words and names keep to one kind of character for a while, and hashes have no capitals. */
function looksRandom(value: string): boolean {
  const runs = value.match(/[a-z]+|[A-Z]+|\d+/g) ?? [];
  return [/[a-z]/, /[A-Z]/, /\d/].every((kind) => kind.test(value)) && runs.length * 2 > value.length;
}

function hideValue(match: string, name: string, value: string, offset: number, text: string): string {
  const quote = /^\\?["']/.exec(value)?.[0] ?? '';
  const bare = value.slice(quote.length, value.length - quote.length);
  if (HARMLESS_VALUE.test(bare) || isProse(name, value, text.slice(offset + match.length, offset + match.length + 2))) {
    return match;
  }
  const closing = quote || (/[,;}\])]{0,3}$/.exec(value.slice(-3))?.[0] ?? '');
  return `${name}${quote}${HIDDEN}${closing}`;
}

/** As in "invalid pull secret: cannot decode it". */
function isProse(name: string, value: string, following: string): boolean {
  return name.endsWith(': ') && /^[a-zA-Z]+[,:]?$/.test(value) && /^ [^#}]/.test(following);
}

/** Redacts every string in a JSON value. */
export function redactAll<T>(value: T): T {
  return JSON.parse(JSON.stringify(value, (_, item) => (typeof item === 'string' ? redact(item) : item)));
}
