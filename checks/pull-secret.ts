import { defineCheck, orElse } from '../src/facts/check.ts';
import { type PullSecret, pullSecret } from '../src/facts/okd/pull-secret.ts';
import type { Login } from '../src/facts/okd/secret-shape.ts';
import { type Finding, fail, type Problem, pass, warn } from '../src/model/finding.ts';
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
      return judged(!harmless, {
        summary: `${path} ${problem}`,
        message: `The pull secret ${path} ${problem}. ${harmless ? 'Only public images can be pulled.' : "The release's images cannot be pulled."}`,
        evidence: [{ path }],
        fix: `Write the pull secret to ${path} as one JSON object: {"auths": {REGISTRY: {...}}}.${lasting(secret)}`,
      });
    }
    const findings = logins
      .filter((login) => login.flaw && (login.fatal || login === used))
      .sort((a, b) => Number(b === used) - Number(a === used))
      .slice(0, MOST_FLAWS)
      .map((login) => flawed(login, secret));
    if (needsLoginFor && !used) {
      const registry = needsLoginFor.split('/')[0];
      findings.push(
        judged(secret.installing, {
          summary: `the pull secret has no login for ${registry}`,
          message: `The release's images lie in ${needsLoginFor}, which needs a login, and no mirror is configured. A placeholder is enough only for OKD.`,
          evidence: [{ path }, image?.source],
          observed: `logins for ${registries(logins)}`,
          fix: `Put a pull secret with a login for ${registry} in ${path}.${lasting(secret)}`,
        }),
      );
    }
    return orElse(findings, pass(`${path} parses, with logins for ${registries(logins)}`, { evidence: [{ path }] }));
  },
});

function flawed(login: Login, secret: PullSecret): Finding {
  const { path, used, needsLoginFor, strictReader } = secret;
  const stopsPulls = login === used && Boolean(login.fatal || needsLoginFor);
  const stopsBootkube = Boolean(login.fatal && strictReader);
  const consequence = stopsBootkube
    ? 'bootkube.sh hands the file to oc, which decodes every entry and fails, so the first pods are never rendered.'
    : stopsPulls
      ? "The release's images cannot be pulled."
      : 'Pulls that need this login will fail.';
  const placeholder = login === used && needsLoginFor ? '' : ' For a placeholder, aWQ6cGFzcwo= will do.';
  return judged(stopsPulls || stopsBootkube, {
    summary: `the pull secret's entry for ${login.registry} ${login.flaw}`,
    message: `In ${path}, the entry for ${login.registry} ${login.flaw}. ${consequence}`,
    evidence: [{ path, line: login.line }, stopsBootkube ? strictReader : undefined],
    fix: `Set its "auth" to the output of: printf %s USER:PASSWORD | base64 -w0.${placeholder}${lasting(secret)}`,
  });
}

function judged(stops: boolean, problem: Problem): Finding {
  // The pods whose images are already here still run, and the daemon that would mend the file is one of them.
  return stops
    ? fail({ ...problem, effect: 'pods', neverHolds: 'images that are already pulled still run' })
    : warn(problem);
}

function lasting({ bootstrap }: PullSecret): string {
  return bootstrap
    ? ' The masters get the same secret, so correct pullSecret in install-config.yaml too, and make new Ignition configs.'
    : ' To make that last, correct the secret pull-secret in the namespace openshift-config.';
}

function registries(logins: readonly Login[]): string {
  return clipped(listed(logins.map(({ registry }) => registry)), 200) || 'no registry';
}
