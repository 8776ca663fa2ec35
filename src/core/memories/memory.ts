import type { Anchor, StoredAnchor } from "../anchors/anchor";
import type { Metadata, Provenance, Ttl } from "./fields";
import type { MemoryType, Priority, Status } from "./vocabulary";

/** A row of the store. */
export interface StoredMemory {
  id: string;
  type: MemoryType;
  title: string | null;
  content: string;
  status: Status;
  confidence: number;
  priority: Priority;
  supersededBy: string | null;
  anchors: StoredAnchor[];
  tags: string[];
  metadata: Metadata;
  namespace: string;
  private: boolean;
  ttl: Ttl | null;
  provenance: Provenance;
  createdAt: string;
  updatedAt: string;
  deprecatedAt: string | null;
  lastVerified: string | null;
}

/** A memory as every front end receives it. */
export interface Memory extends Omit<StoredMemory, "anchors"> {
  anchors: Anchor[];
  expired: boolean;
  /** In search results, for a superseded memory: the current one that it leads to. */
  current?: string;
  /** Current memories that superseded the same memory as this one did, on another branch. */
  disputedWith: string[];
  /** The flagged contradictions that nobody has settled. */
  conflictsWith: { id: string; reason: string }[];
}
