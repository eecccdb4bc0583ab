import { defineCheck, orElse } from '../src/facts/check.ts';
import { serversNow } from '../src/facts/control-plane/containers.ts';
import { unlessOldSnapshot } from '../src/facts/fact.ts';
import { podProblems } from '../src/faults/control-plane/pods.ts';
import { pass } from '../src/model/finding.ts';

const needs = { servers: unlessOldSnapshot(serversNow), problems: unlessOldSnapshot(podProblems) };

export default defineCheck({
  id: 'control-plane-pods',
  title: "the control plane's images are on this node, and none of its pods has crashed",
  needs,
  judge({ servers, problems }) {
    const running = servers.filter(({ runs }) => runs).length;
    return orElse(problems, pass(`no image is missing, and ${running} of ${servers.length} containers run`));
  },
});
