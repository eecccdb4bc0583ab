// Carries out the commands of a fix on a scratch tree. No shell sees them, and every path is resolved inside the tree.
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { posix } from 'node:path';
import { parse } from 'unbash';
import { treeHost } from '../../src/host/open.ts';

/** The words of a plain command, and where its output goes. */
function plainCommand(text) {
  const { commands, errors } = parse(text);
  if (errors?.length) throw new Error(`no shell can parse: ${text}`);
  const { type, name, args, redirects } = commands[0].command;
  const words = [name, ...(args ?? [])];
  if (commands.length > 1 || type !== 'Command' || words.some(({ text }) => /[$`*]/.test(text.replace(/'[^']*'/g, ''))))
    throw new Error(`no plain command: ${text}`);
  return { words: words.map(({ value }) => value), redirect: redirects[0] };
}

function scratchHost(root) {
  const realPath = (path) => treeHost(root, new AbortController().signal).stat(path).realPath;
  /** Through every link, and through all but the last. */
  const file = (path) => root + realPath(path);
  const entry = (path) => posix.join(file(posix.dirname(path)), posix.basename(path));
  const edit = (path, change) => fs.writeFileSync(file(path), change(fs.readFileSync(file(path), 'utf8')));
  const setKernel = (key, value) => {
    const path = file(`/proc/sys/${key.replaceAll('.', '/')}`);
    fs.mkdirSync(posix.dirname(path), { recursive: true });
    fs.writeFileSync(path, `${value}\n`);
  };
  return { file, entry, edit, setKernel };
}

const UNITS = '/etc/systemd/system';
const operands = (args) => args.filter((word) => !word.startsWith('-'));

/** What each program leaves on disk and in /proc. It throws where the real one fails, and returns what that prints. */
const PROGRAMS = {
  sed: ({ file }, args) =>
    void execFileSync('sed', ['--sandbox', '-i', ...args.slice(0, -1).filter(isScript), file(args.at(-1))]),
  printf: (_, [format, ...args]) =>
    args.map((word) => format.replaceAll('\\n', '\n').replace('%s', () => word)).join(''),
  mkdir({ file }, args) {
    for (const path of operands(args)) fs.mkdirSync(file(path), { recursive: args.includes('-p') });
  },
  rm({ entry }, args) {
    const [force, recursive] = [/^-\w*f/, /^-\w*r/].map((option) => args.some((word) => option.test(word)));
    for (const path of operands(args)) fs.rmSync(entry(path), { force, recursive });
  },
  ln({ entry }, [options, target, path]) {
    if (options.includes('f')) fs.rmSync(entry(path), { force: true });
    fs.symlinkSync(target, entry(path));
  },
  mv: ({ entry }, args) => fs.renameSync(...operands(args).map(entry)),
  chmod: ({ file }, [mode, path]) => fs.chmodSync(file(path), mode),
  swapoff: ({ edit }) => edit('/proc/swaps', (text) => `${text.split('\n')[0]}\n`),
  sysctl({ setKernel }, args) {
    for (const assignment of operands(args)) setKernel(...assignment.split('='));
  },
  hostnamectl({ file, setKernel }, [, name]) {
    setKernel('kernel.hostname', name);
    fs.writeFileSync(file('/etc/hostname'), `${name}\n`);
  },
  systemctl(host, args) {
    const [verb, ...units] = operands(args);
    for (const unit of units) UNIT_VERBS[verb]?.(host, unit.includes('.') ? unit : `${unit}.service`);
  },
};

const isScript = (word) => word !== '-i' && word !== '--follow-symlinks';

const UNIT_VERBS = {
  mask: ({ entry }, unit) => fs.symlinkSync('/dev/null', entry(`${UNITS}/${unit}`)),
  unmask: ({ entry }, unit) => fs.rmSync(entry(`${UNITS}/${unit}`), { force: true }),
  enable({ file, entry }, unit) {
    fs.mkdirSync(file(`${UNITS}/multi-user.target.wants`), { recursive: true });
    PROGRAMS.ln({ entry }, ['-sf', `../${unit}`, `${UNITS}/multi-user.target.wants/${unit}`]);
  },
  disable({ file, entry }, unit) {
    for (const folder of fs.readdirSync(file(UNITS)).filter((name) => /\.(?:wants|requires)$/.test(name)))
      fs.rmSync(entry(`${UNITS}/${folder}/${unit}`), { force: true });
  },
};

/** These start and stop processes, which a tree cannot show. */
const STARTS_OR_STOPS = /^systemctl (?:.*--now|.*--no-block|start|stop|reboot)/;
const CHANGES_NO_FILE = /^systemctl (?:daemon-reload|restart|reset-failed)/;

const isModelled = (text) => Object.hasOwn(PROGRAMS, plainCommand(text).words[0]) && !STARTS_OR_STOPS.test(text);

/** Whether a tree can show all that these commands do. */
export function isProvable(commands = []) {
  return commands.every(isModelled) && !commands.every((text) => CHANGES_NO_FILE.test(text));
}

/** Each once, from top to bottom. Those whose effect a tree cannot show are passed over. */
export function applyCommands(root, commands) {
  const host = scratchHost(root);
  // Every distribution has these, and the modelled hosts leave them out.
  for (const folder of ['/etc/sysctl.d', UNITS]) fs.mkdirSync(host.file(folder), { recursive: true });
  for (const { words, redirect } of commands.filter(isModelled).map(plainCommand)) {
    const output = PROGRAMS[words[0]](host, words.slice(1));
    if (redirect)
      fs.writeFileSync(host.file(redirect.target.value), output, { flag: redirect.operator === '>>' ? 'a' : 'w' });
  }
}
