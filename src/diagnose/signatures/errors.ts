import { remarks } from '../signature.ts';

/** Whose errors are the node's. The empty name is that of a line without the journal's prefix. */
export const NODE_PROGRAMS =
  /^(?:|.*kube.*|containerd|crio|conmon|.*dockerd|k[03]s|rke2|microshift|ignition|nodeadm|nodeup|podman|bash|sh|.*\.sh|machine-config-daemon|cluster-bootstrap|rpm-ostree|nmstatectl)$/;

/** A program's own word that a line is no error, and a shell's trace. */
const NO_ERROR = /\b[IW]\d{4} \d\d:|level=(?:info|warn|debug)|"level":"(?:info|warn|debug)|"v":\d|(?:^|\]: )\++ /;

/** Errors that no other signature knows, the most telling first. */
export const UNKNOWN_ERRORS = remarks('error', [
  { says: ['panic: ', 'fatal error: '], unless: NO_ERROR },
  { says: ['[signal SIG'] },
  { says: ['level=fatal', '"level":"fatal"', '"level":"panic"'] },
  {
    says: [
      'level=error',
      '"level":"error"',
      '"err":"',
      'error: ',
      'fatal: ',
      '[FAILED]',
      ': command not found',
      ': No such file or directory',
      ': Permission denied',
      ': unbound variable',
      'x509: ',
      'dial tcp',
      '.go:',
    ],
    also: /\b[EF]\d{4} \d\d:|^(?!.*\.go:\d)|level=error|"level":"error"|"err":"/,
    unless: NO_ERROR,
  },
]);

/** Quoted when its program fails, and otherwise of no meaning. */
export const OUTPUT = remarks('output', [
  { says: ['error: '], unless: /level=(?:info|debug)|\]: \++ / },
  { says: ['.sh[', ' bash[', ' sh['], unless: /\]: (?:\++ |\s*$)|\.go:\d/ },
]);
