import type { Startup } from '../../facts/launch/startup.ts';
import type { IgnoredLine } from '../../facts/syntax/unit-file.ts';
import { place } from '../../model/evidence.ts';
import { type Fix, insertAfter, replaceText, strip, systemctl } from '../../model/fix.ts';
import { onLine, type Unmet, withoutSetting } from './problem.ts';

/** Why systemd gives up on a service before it runs any command. */
export function loadFailure({ refusal, service: { unit, settings, start } }: Startup): Unmet | undefined {
  const { name, path = name } = unit;
  const refused = (reason: string, evidence: Unmet['evidence'], fix: Fix): Unmet => ({
    cause: 'unit-refused',
    reason,
    evidence,
    fix,
  });
  switch (refusal?.kind) {
    case 'masked':
      return refused('is masked', [{ path, text: 'empty, or a link to /dev/null' }], {
        text: `Unmask it. If ${path} was its only unit file, install that file again.`,
        steps: [systemctl('unmask', name, ...(path.startsWith('/run/') ? ['--runtime'] : []))],
      });
    case 'bad-line':
      return refused(`cannot be loaded: ${refusal.line.reason}`, [refusal.line.source], lineFix(refusal.line));
    case 'oneshot-restarts': {
      const { type, restart } = refusal;
      const reason = `has Type=oneshot, which cannot go with Restart=${restart.value}`;
      return refused(reason, [type.source, restart.source], withoutSetting(type));
    }
    case 'no-command': {
      const source = settings.findLast(({ key }) => key === 'ExecStart')?.source ?? { path };
      const text =
        'Give it one ExecStart= line with the whole command, under [Service] and after any empty ExecStart=.';
      return refused('has no ExecStart= command', [source], onLine(source, text));
    }
    case 'several-commands': {
      const sources = start.map(({ source }) => source).reverse();
      const [last = { path }, earlier] = sources;
      const text = `Put an empty ExecStart= line above line ${last.line} of ${last.path}, so that it replaces the earlier command.`;
      // Of two commands in one file, either may be the one that is meant.
      const steps =
        last.path === earlier?.path ? [] : [insertAfter({ ...last, line: (last.line ?? 0) - 1 }, 'ExecStart=')];
      return refused('has more than one ExecStart= command', sources, onLine(last, text, ...steps));
    }
    case 'environment-file': {
      const { path: file, problem, source } = refusal.file;
      const optional = `If the service can do without it, write EnvironmentFile=-${file} in ${place(source)}.`;
      return {
        cause: 'environment-file-missing',
        reason: `needs the environment file ${file}, which ${problem}`,
        evidence: [source],
        fix: { text: `Restore ${file}.`, alternatives: [optional] },
        missing: file,
      };
    }
    default:
      return undefined;
  }
}

export function lineFix({ kind, key, source }: IgnoredLine): Fix {
  const fixes: Record<IgnoredLine['kind'], [string, ...NonNullable<Fix['steps']>]> = {
    'no-header': ['Put a header such as [Service] above it.'],
    'bad-header': ['Write the section header alone on its line, as in [Service].'],
    'no-setting': ['If it continues the line above, end that line with a backslash, with no space after it.'],
    misplaced: [`Write it as ${key}=, under [Service].`],
    'too-new': ['Write Environment=PATH= in its place.'],
    'bad-value': [`Correct this ${key}= line.`],
    'bad-specifier': ['Write each percent sign as %%.'],
    'unquoted-space': [`Put quotes around the whole assignment: ${key}="NAME=first second".`],
    'relative-path': ['Write the whole path, without quotes.'],
    'continued-comment': ['Remove the backslash from the end of the comment.'],
    'byte-order-mark': ['Save the file as UTF-8 without a byte order mark.', strip(source.path, 'byte-order-mark')],
    export: ['Remove the word "export".', replaceText(source, 'export ', '')],
    'bad-name': ['Write NAME=value. To continue a value, end the line above with a backslash.'],
  };
  return onLine(source, ...fixes[kind]);
}
