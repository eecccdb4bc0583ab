import { defineCheck, orElse } from '../src/facts/check.ts';
import { RUNTIMES } from '../src/facts/runtime/index.ts';
import { endpointReview } from '../src/faults/runtime/endpoint.ts';
import { pass } from '../src/model/finding.ts';

export default defineCheck({
  id: 'runtime-endpoint',
  title: "an installed runtime will serve the kubelet's endpoint",
  needs: { review: endpointReview },
  judge({ review: { faults, runtime, wanted } }) {
    if (!runtime) return faults;
    const { kind, socket, listener } = runtime;
    const through = listener?.activator ? `, through ${listener.activator}` : '';
    const evidence = ['address' in wanted ? wanted.address.source : undefined, listener?.source];
    return orElse(faults, pass(`${RUNTIMES[kind].title} serves ${socket}${through}`, { evidence }));
  },
});
