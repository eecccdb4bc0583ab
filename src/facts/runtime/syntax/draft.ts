import { posix } from 'node:path';
import type { Files } from '../../../host/host.ts';
import type { Evidence } from '../../../model/evidence.ts';
import { shellQuote } from '../../../model/text.ts';
import { editCommand } from '../../edit-command.ts';
import { anyCase, at, dotted, type Scalar } from './node.ts';
import { parseToml } from './toml.ts';

/**
 * Edits to TOML files, kept both as shell commands and as the files that those would leave. Reading the config again
 * from `files` shows whether a fix works before it is offered.
 */
export class Draft {
  readonly commands: string[] = [];
  readonly files: Files;
  readonly #texts = new Map<string, string>();

  constructor(host: Files) {
    this.files = {
      stat: (path) => host.stat(path),
      readLink: (path) => host.readLink(path),
      list: (path) => host.list(path),
      read: (path) => {
        const text = this.#texts.get(path);
        return text === undefined ? host.read(path) : { text };
      },
    };
  }

  set(path: string, keys: readonly string[], value: Scalar | readonly string[]): this {
    const root = parseToml(path, this.files.read(path).text ?? '', 'lenient').root;
    const [section, name] = [keys.slice(0, -1), keys.slice(-1)];
    const parent = at(root, section);
    const old = at(parent, name, anyCase);
    const literal = JSON.stringify(value);
    const line = `${dotted(name)} = ${literal}`;
    if (old?.lead !== undefined) return this.#edit(old.source, 'c', old.lead + literal);
    if (parent?.lead !== undefined) return this.#edit(parent.source, 'a', `${parent.lead}  ${line}`);
    if (section.length > 0) return this.#append(path, ['', `[${dotted(section)}]`, `  ${line}`]);
    return this.files.read(path).text ? this.#edit({ path, line: 1 }, 'i', line) : this.#append(path, [line]);
  }

  remove(source: Evidence): this {
    return this.#edit(source, 'd', '');
  }

  #edit({ path, line = 1 }: Evidence, verb: 'a' | 'c' | 'd' | 'i', text: string): this {
    const lines = (this.files.read(path).text ?? '').split('\n');
    lines.splice(verb === 'a' ? line : line - 1, 'cd'.includes(verb) ? 1 : 0, ...(verb === 'd' ? [] : [text]));
    this.#texts.set(path, lines.join('\n'));
    const script = verb === 'd' ? `${line}d` : `${line}${verb}\\${text.replaceAll('\\', '\\\\')}`;
    this.commands.push(editCommand(path, script));
    return this;
  }

  #append(path: string, lines: readonly string[]): this {
    const { text } = this.files.read(path);
    if (text === undefined) this.commands.push(`mkdir -p ${shellQuote(posix.dirname(path))}`);
    this.#texts.set(path, `${text ?? ''}${lines.join('\n')}\n`);
    this.commands.push(`printf '%s\\n' ${lines.map(shellQuote).join(' ')} >> ${shellQuote(path)}`);
    return this;
  }
}
