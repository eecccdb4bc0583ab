/** The agent's binary for one architecture, on its way to another host. */
export interface Build {
  /** As `uname -m` prints it. */
  architecture: string;
  bytes: Buffer;
  /** In hex, of the binary as it runs. */
  digest(algorithm: 'sha256' | 'sha512'): string;
  gzipped(): Promise<Buffer>;
}
