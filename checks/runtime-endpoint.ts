import { defineCheck, orElse } from '../src/facts/check.ts';
import { RUNTIMES } from '../src/facts/runtime/daemon.ts';
import { endpointReview } from '../src/facts/runtime/endpoint.ts';
import { findingOf } from '../src/facts/runtime/fault.ts';
import { pass } from '../src/model/finding.ts';

export default defineCheck({
  id: 'runtime-endpoint',
  title: "an installed runtime will serve the kubelet's endpoint",
  needs: { review: endpointReview },
  judge({ review: { faults, runtime, wanted } }) {
    const findings = faults.map((fault) => findingOf(fault));
    if (!runtime) return findings;
    const { kind, socket, listener } = runtime;
    const through = listener?.activator ? `, through ${listener.activator}` : '';
    const evidence = ['address' in wanted ? wanted.address.source : undefined, listener?.source];
    return orElse(findings, pass(`${RUNTIMES[kind].title} serves ${socket}${through}`, { evidence }));
  },
});
