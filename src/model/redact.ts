const HIDDEN = 'REDACTED';

const SECRET_NAME = String.raw`(?:passw(?:or)?d|passphrase|secrets?|token|credentials?|creds|signature|(?:api|access|secret|private|account|license)[_-]?key(?:[_-]?id)?|key-data|_(?:key|pass|pwd?|auth)|(?<![\w-])(?:auth|sig|pass))`;
const VALUE = String.raw`"(?:[^"\\\n]|\\.){0,65536}"|'[^'\n]{0,65536}'|[^\s"'{[|>#&;,})\\][^\s"']*`;
const ASSIGNMENT = new RegExp(
  String.raw`(${SECRET_NAME}\\?["']?[ \t]{0,40}[:=][ \t]{0,40})(\\"[^"\n]{0,65536}"|${VALUE})`,
  'gi',
);
const FLAG = new RegExp(String.raw`(\s--[a-z-]{0,40}(?:password|token|secret|creds)[ \t]+)(?!-)(${VALUE})`, 'g');
/** Switches, numbers of few digits, and references to a secret that lies elsewhere. */
const HARMLESS_VALUE =
  /^(?:(?:true|false|yes|no|on|off|null|\d{0,3})(?:$|[,}\]])|\$[({]|`|\$[A-Z_]+$|\/(?:etc|var|run|root|opt|home|usr)\/|<[\w -]*>?$)/i;

const WHOLE_SECRETS: readonly [RegExp, string][] = [
  // A proxy's password may hold any character, and its URL may lack a scheme.
  [/(proxy["']?[ \t]{0,40}[:=][ \t]{0,40}["']?(?:\w{1,10}:\/\/)?)[^\s"']{1,1024}@/gi, `$1${HIDDEN}@`],
  [/(:\/\/)[^\s/"']{1,1024}@(?!sha256:)/g, `$1${HIDDEN}@`],
  [/(\s(?:-u|--user|--proxy-user)[ =]["']?)[^\s:"']{1,256}:[^\s"']+/g, `$1${HIDDEN}`],
  [/\b(Bearer|Basic) (?![a-z]+\b(?![-+/=._~]))[\w+/=.~-]{6,}/g, `$1 ${HIDDEN}`],
  [/(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g, HIDDEN],
  [/\bsha256~[\w-]{20,}/g, HIDDEN],
  // A kubeadm bootstrap token.
  [/(?<![\w.-])[a-z0-9]{6}\.(?=[a-z]{0,15}\d)[a-z0-9]{16}(?![\w-]|\.\w)/g, HIDDEN],
];
const PRIVATE_KEY = /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----)((?:[\w+/=\s:,\\]|-(?!-))*)/g;

/** Hides secrets. Quotes and line breaks stay, so a redacted file parses as before and keeps its line numbers. */
export function redact(text: string): string {
  let clean = text.replace(PRIVATE_KEY, (_, header: string, body: string) => header + body.replace(/\S+/g, HIDDEN));
  for (const [pattern, replacement] of WHOLE_SECRETS) clean = clean.replace(pattern, replacement);
  return clean.replace(ASSIGNMENT, hideValue).replace(FLAG, hideValue);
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
