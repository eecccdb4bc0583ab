import { defineCheck, orElse } from '../src/facts/check.ts';
import { type PullSecret, pullSecret } from '../src/facts/okd/pull-secret.ts';
import type { Login } from '../src/facts/okd/secret-shape.ts';
import { pass } from '../src/model/finding.ts';
import type { Problem } from '../src/model/problem.ts';
import { clipped, listed } from '../src/model/text.ts';

const MOST_FLAWS = 10;

export default defineCheck({
  id: 'pull-secret',
  title: "an OKD host's pull secret parses, and has a login where the release needs one",
  needs: { secret: pullSecret },
  judge({ secret }) {
    const { path, problem, missing, logins, needsLoginFor, used, image } = secret;
    if (problem) {
      const harmless = missing && !needsLoginFor;
      return stopsPods(!harmless, {
        cause: 'pull-secret-invalid',
        summary: `${path} ${problem}`,
        message: `The pull secret ${path} ${problem}. ${harmless ? 'Only public images can be pulled.' : "The release's images cannot be pulled."}`,
        evidence: [{ path }],
        fix: { text: `Write the pull secret to ${path} as one JSON object: {"auths": {REGISTRY: {...}}}.`, file: path },
      });
    }
    const problems = logins
      .filter((login) => login.flaw && (login.fatal || login === used))
      .sort((a, b) => Number(b === used) - Number(a === used))
      .slice(0, MOST_FLAWS)
      .map((login) => flawed(login, secret));
    if (needsLoginFor && !used) {
      const registry = needsLoginFor.split('/')[0];
      problems.push(
        stopsPods(secret.installing, {
          cause: 'registry-login-missing',
          summary: `the pull secret has no login for ${registry}`,
          message: `The release's images lie in ${needsLoginFor}, which needs a login, and no mirror is configured. A placeholder is enough only for OKD.`,
          evidence: [{ path }, image?.source],
          observed: `logins for ${registries(logins)}`,
          fix: { text: `Put a pull secret with a login for ${registry} in ${path}.`, file: path },
        }),
      );
    }
    return orElse(problems, pass(`${path} parses, with logins for ${registries(logins)}`, { evidence: [{ path }] }));
  },
});

function flawed(login: Login, secret: PullSecret): Problem {
  const { path, used, needsLoginFor, strictReader } = secret;
  const stopsPulls = login === used && Boolean(login.fatal || needsLoginFor);
  const stopsBootkube = Boolean(login.fatal && strictReader);
  const consequence = stopsBootkube
    ? 'bootkube.sh hands the file to oc, which decodes every entry and fails, so the first pods are never rendered.'
    : stopsPulls
      ? "The release's images cannot be pulled."
      : 'Pulls that need this login will fail.';
  const placeholder = login === used && needsLoginFor ? '' : ' For a placeholder, aWQ6cGFzcwo= will do.';
  return stopsPods(stopsPulls || stopsBootkube, {
    cause: 'pull-secret-invalid',
    summary: `the pull secret's entry for ${login.registry} ${login.flaw}`,
    message: `In ${path}, the entry for ${login.registry} ${login.flaw}. ${consequence}`,
    evidence: [{ path, line: login.line }, stopsBootkube ? strictReader : undefined],
    fix: { text: `Set its "auth" to the output of: printf %s USER:PASSWORD | base64 -w0.${placeholder}`, file: path },
  });
}

function stopsPods(stops: boolean, problem: Problem): Problem {
  // The pods whose images are already here still run, and the daemon that would mend the file is one of them.
  return stops ? { ...problem, stops: 'pods', neverHolds: 'images that are already pulled still run' } : problem;
}

function registries(logins: readonly Login[]): string {
  return clipped(listed(logins.map(({ registry }) => registry)), 200) || 'no registry';
}
