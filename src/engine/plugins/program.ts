import type { Check } from '../../facts/check.ts';
import type { Fact } from '../../facts/fact.ts';
import { type Finding, unknown } from '../../model/finding.ts';
import { clipped } from '../../model/text.ts';
import { pluginFindings } from './findings.ts';

export interface ProgramOutcome {
  exitCode?: number;
  stdout: string;
  stderr: string;
  trouble?: string;
}

/** A program as a check: exit status 0 passes, 1 fails, and anything else is `unknown`. */
export function programCheck(id: string, path: string, outcome: Fact<ProgramOutcome>): Check {
  const check: Check<{ outcome: Fact<ProgramOutcome> }> = {
    id,
    title: `the program ${path} passes`,
    plugin: true,
    needs: { outcome },
    judge: (facts) => judgeOutcome(path, facts.outcome),
  };
  return check;
}

function judgeOutcome(path: string, { exitCode, stdout, stderr, trouble }: ProgramOutcome): Finding[] {
  const message = stdout.trim() || stderr.trim();
  if (exitCode !== 0 && exitCode !== 1) {
    const said = message && trouble === undefined ? `: ${clipped(message, 300)}` : '';
    return [unknown(`${path} ${trouble ?? `ended with status ${exitCode}`}${said}`)];
  }
  const status = exitCode === 0 ? 'pass' : 'fail';
  const given = jsonFindings(stdout);
  if (!given?.length) return pluginFindings(path, { status, message: given ? undefined : message });
  const findings = pluginFindings(
    path,
    given.map((finding) => ({ status, ...finding })),
  );
  // A script that breaks half way also exits with 1, and that must not pass.
  const contradicts =
    exitCode === 1 && !findings.some((finding) => finding.status === 'fail' || finding.status === 'warn');
  return contradicts ? [...findings, ...pluginFindings(path, { status, message: stderr.trim() })] : findings;
}

/** One finding, a list of them, or `{ "findings": [...] }`. Undefined for plain text. */
function jsonFindings(stdout: string): object[] | undefined {
  if (!/^\s*[[{]/.test(stdout)) return undefined;
  try {
    const value = JSON.parse(stdout.trim());
    return [value.findings ?? value].flat();
  } catch {
    return undefined;
  }
}
