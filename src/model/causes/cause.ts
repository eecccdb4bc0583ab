/** One reason why a node does not work, in words that hold for any host. */
export interface Cause {
  /** The id of the check that looks for it, or `log` where only a log can show it. */
  check: string;
  /** A few lower-case words. */
  summary: string;
  /** Whole sentences. */
  fix: string;
  /** For a log of OKD, where `fix` speaks of kubeadm. */
  okdFix?: string;
}
