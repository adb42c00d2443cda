const KiB = 1024;
const MiB = 1024 * KiB;

/** Every stated limit. `docs/protocols.md` lists them for users. */
export const LIMITS = {
  frameBytes: 8 * MiB,
  proposalBytes: 4 * MiB,
  proposalEvents: 5_000,
  textLength: 500_000,
  labelLength: 2_000,
  noteLength: 20_000,
  paramsDepth: 16,
  coordinate: 1e9,
  presenceDepth: 16,
  presenceBytes: 64 * KiB,
  uploadBytes: 1024 * MiB,
  bodyBytesPerAccount: 128 * MiB,
  imagePixels: 120_000_000,
  documentBytes: 256 * MiB,
  archiveBytes: 16_384 * MiB,
  archivePageBytes: 128 * MiB,
  importBytes: 32 * MiB,
  importZipBytes: 128 * MiB,
  importItems: 200_000,
  eventsPerSecond: 2_000,
  eventsPerPage: 10_000,
  documentsPerSocket: 64,
  outboxBytes: 32 * MiB,
  outboxReceipts: 1_000,
  activeRuns: 64,
  insightRuns: 1_000,
  inlineLength: 8_000,
  inlinePart: 64_000,
  liveStreamsPerAccount: 16,
  guestCommentLength: 4_000,
  commentsPerGuestPerMinute: 12,
  commentsPerLinkPerMinute: 40,
  commentsPerLink: 1_000,
  strategyBytes: 512 * KiB,
  workflowNodes: 1_000,
  libraryBytes: 256 * MiB,
} as const;

export const inMiB = (bytes: number): string => `${bytes / MiB} MiB`;
