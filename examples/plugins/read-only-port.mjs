// Warns when the kubelet serves its unauthenticated port, whichever flag, file or default turns it on.

/** @type {import('kubelet-preflight').Plugin} */
export default ({ defineCheck, facts, pass, warn }) =>
  defineCheck({
    title: "the kubelet's unauthenticated port is off",
    needs: { kubelet: facts.kubeletSettings },
    judge({ kubelet }) {
      const { value: port, source } = kubelet.get('readOnlyPort');
      if (!port) return pass('readOnlyPort is 0');
      return warn({
        summary: 'the read-only port is on',
        message: `Anyone who can reach port ${port} can list this node's pods.`,
        evidence: [source],
        ...kubelet.howToSet('readOnlyPort', 0),
      });
    },
  });
