export const STOPS = { layer: 'kubelet', effect: 'kubelet', curedBy: ['kubelet'] } as const;

/** The marks of a line with which the kubelet exits. */
export const FATAL =
  /failed to run Kubelet|command failed|Failed to start (?:ContainerManager|cAdvisor)|\bF\d{4} |Error: |panic/i;

/** A journal line that another program wrote. */
export const OF_OTHERS = /^(?!.*(?:kubelet|hyperkube)).*\w\[\d+\]: /i;
