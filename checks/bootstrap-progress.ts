import { defineCheck } from '../src/facts/check.ts';
import { type Phase, type Progress, progress } from '../src/facts/okd/progress.ts';
import type { ServiceStep } from '../src/facts/okd/steps.ts';
import { CAUSES } from '../src/model/causes/index.ts';
import { type Finding, pass } from '../src/model/finding.ts';
import { imageErrorIn } from '../src/model/image-errors.ts';
import type { Problem } from '../src/model/problem.ts';
import { counted } from '../src/model/text.ts';

const WAIT_FOR = 'openshift-install wait-for bootstrap-complete';
const FOLLOW = 'Follow it with journalctl -b -f -u release-image.service -u bootkube.service.';

const PHASES: Readonly<Record<Phase, { summary: string; message: string; fix: string }>> = {
  starting: {
    summary: 'bootkube has yet to start',
    message: 'No step has failed, and bootkube.service has left no trace yet.',
    fix: `Fix any check that fails, and otherwise wait. ${FOLLOW}`,
  },
  rendering: {
    summary: 'healthy, preparing the control plane',
    message: 'bootkube.service is rendering the manifests of the temporary control plane.',
    fix: `Wait a few minutes. ${FOLLOW}`,
  },
  'waiting-for-masters': {
    summary: 'healthy, waiting for masters',
    message: 'This host has done its part, and waits for the masters to take over the control plane.',
    fix: `Boot the masters with master.ign, then run ${WAIT_FOR}. If they are already on, read their consoles: they must resolve api-int and reach it on port 22623.`,
  },
  complete: {
    summary: 'the bootstrap is complete',
    message: 'The masters run the control plane.',
    fix: 'Take this host out of the load balancer, then run openshift-install wait-for install-complete.',
  },
};

const SINGLE_NODE = {
  summary: 'healthy, bootstrapping in place',
  message: 'A single node waits for no masters. When bootkube.service is done, it installs itself to disk and reboots.',
  fix: 'Wait. Follow it with journalctl -f -u bootkube.service -u install-to-disk.service.',
};

export default defineCheck({
  id: 'bootstrap-progress',
  title: 'the services of an OKD bootstrap host are done, under way, or waiting for the masters',
  needs: { progress },
  judge({ progress }) {
    if (progress.failing) return failure(progress.failing, progress);
    if (!progress.unresolvedApiName) return healthy(progress);
    return {
      cause: 'api-int-unresolved',
      summary: 'bootkube could not resolve api-int',
      message: 'bootkube.service goes on without the name, but masters cannot fetch their config until DNS has it.',
      evidence: [progress.unresolvedApiName, ...progress.timeline],
      fix: 'Add a DNS record for api-int that points at the load balancer. If that has been done since, go on.',
    };
  },
});

function healthy({ phase, timeline, timeouts, singleNode }: Progress): Finding {
  const inPlace = singleNode && (phase === 'waiting-for-masters' || phase === 'complete');
  const { summary, message, fix } = inPlace ? SINGLE_NODE : PHASES[phase];
  const restarts = ` bootkube.service has timed out and restarted ${counted(timeouts, 'time')}, as it does until they come.`;
  const waited = timeouts > 0 && phase === 'waiting-for-masters' && !inPlace;
  return pass(summary, { message: message + (waited ? restarts : ''), evidence: timeline, fix });
}

function failure(step: ServiceStep, { timeline }: Progress): Problem {
  const { unit, stage, state, error = '', failures, evidence } = step;
  // Other stages talk to the API server, where the same words mean something else.
  const pulls = unit !== 'bootkube.service' || /docker:\/\/|pull|registry|base64|UpdatePayload|no space/i.test(error);
  const known = pulls ? imageErrorIn(error) : undefined;
  const retries = unit === 'bootkube.service' || state === 'running';
  const [cause, fix] = known ? [known.cause, CAUSES[known.cause].fix] : causeAndFix(step);
  const verb = failures > 1 ? `has failed ${failures} times` : 'failed';
  // While the control plane changes hands, bootkube fails in many passing ways.
  const passing = !known && /^(?:cb-bootstrap|wait-for-)/.test(stage ?? '');
  return {
    cause,
    stops: passing ? undefined : 'cluster',
    summary: `${unit} fails${known ? `: ${known.reason}` : stage ? ` at ${stage}` : ''}`,
    message: `${unit} ${verb}${stage ? ` at the stage ${stage}` : ''}${known ? `, because ${known.reason}` : ''}. The bootstrap cannot go on until it succeeds.`,
    evidence: [evidence, ...timeline],
    fix: `${fix} ${retries ? 'The service tries again by itself.' : `Then restart ${unit}.`}`,
    transient: retries || undefined,
  };
}

function causeAndFix({ unit, stage, error = '' }: ServiceStep): [Problem['cause'], string] {
  if (stage?.startsWith('resolve-api'))
    return ['api-int-unresolved', 'Add DNS records for api and api-int that point at the load balancer.'];
  const manifest = /pars|decod|yaml:/.test(error) && /[\w.-]{1,200}\.ya?ml\b/.exec(error)?.[0];
  return manifest
    ? [
        'installer-manifest-invalid',
        `Correct ${manifest} below /opt/openshift on this host, and in the manifests that you give the installer.`,
      ]
    : ['bootstrap-service-fails', `Read journalctl -b -u ${unit}, and remove the cause.`];
}
