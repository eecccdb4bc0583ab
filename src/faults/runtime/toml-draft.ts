import { posix } from 'node:path';
import { anyCase, at, dotted, type Scalar } from '../../facts/runtime/syntax/node.ts';
import { BOM, parseToml } from '../../facts/runtime/syntax/toml.ts';
import { editedText } from '../../fix/edit-text.ts';
import { isEdit, mainSteps } from '../../fix/order.ts';
import type { Files } from '../../host/host.ts';
import { append, insertAfter, makeDirectory, replaceLine, type Step, strip } from '../../model/fix.ts';

/**
 * Edits to TOML files, as steps on the files as they are, so that those of several fixes can be merged. LoadedConfig the
 * config again from `files` shows whether a fix works before it is offered.
 */
export class TomlDraft {
  readonly steps: Step[] = [];
  readonly files: Files;
  readonly #host: Files;

  constructor(host: Files) {
    this.#host = host;
    this.files = {
      stat: (path) => host.stat(path),
      readLink: (path) => host.readLink(path),
      list: (path) => host.list(path),
      read: (path) => {
        const file = host.read(path);
        const edits = mainSteps(this.steps)
          .filter(isEdit)
          .filter((edit) => edit.path === path);
        const text = edits.reduce(editedText, file.text);
        return text === undefined ? file : { text };
      },
    };
  }

  set(path: string, keys: readonly string[], value: Scalar | readonly string[]): void {
    const { text } = this.#host.read(path);
    const [section, name] = [keys.slice(0, -1), keys.slice(-1)];
    const parent = at(parseToml(path, text ?? '', 'lenient').root, section);
    const old = at(parent, name, anyCase);
    if (old?.value === value) return;
    const literal = JSON.stringify(value);
    const line = `${dotted(name)} = ${literal}`;
    if (text === undefined) this.steps.push(makeDirectory(posix.dirname(path)));
    if (old?.lead !== undefined) this.steps.push(replaceLine(old.source, old.lead + literal));
    else if (parent?.lead !== undefined) this.steps.push(insertAfter(parent.source, `${parent.lead}  ${line}`));
    else if (section.length > 0) this.steps.push(append(path, [`  ${line}`], `[${dotted(section)}]`));
    else if (!text) this.steps.push(append(path, [line]));
    else
      this.steps.push(...(text.startsWith(BOM) ? [strip(path, 'byte-order-mark')] : []), insertAfter({ path }, line));
  }
}
