import type { Proposal } from '../../model/change.ts';
import type { NightReport, PullReport, WaitingReport } from '../../model/night.ts';
import type { PullRecord } from '../../model/pull-records.ts';
import type { Analysis } from '../../scanners/scan.ts';

/** An open pull request that changes a file. */
export interface Claimant {
  number: number;
  head: string;
  ours: boolean;
}

/** What may be proposed tonight. */
export interface Room {
  /** How many new branches may be made. */
  limit: number;
  /** Branches to make afresh. They take no slot. */
  refresh: string[];
  /** Branches that hold a person's work. */
  skip: ReadonlySet<string>;
  /** The fingerprints in our open pull requests, which no longer wait for anything. */
  underway: ReadonlySet<string>;
  busyFiles: ReadonlyMap<string, Claimant>;
}

export interface Delivery {
  /** The proposals that now have a branch. */
  made: Proposal[];
  waiting: WaitingReport[];
  pulls: PullReport[];
  /** A hash of the branches and pull requests as they now stand. */
  outputs: string;
  /** Shows the night's report on the dashboard, if there is one, and gives its address. */
  show(report: NightReport): Promise<string | undefined>;
}

export interface Consignment {
  proposals: readonly Proposal[];
  /** Tonight's complete scan. Without one, nothing is closed or deleted. */
  analysis: Analysis | undefined;
  /** The branches whose change passed the repository's own checks on today's base. */
  confirmed: ReadonlySet<string>;
}

/** Where a night's changes go: to local branches, or to pull requests as well. */
export interface Outlet {
  records: readonly PullRecord[];
  /** A hash of the branches and pull requests as they stood when the night began. */
  outputs: string;
  /** Whether a change that waits for a slot could have one. */
  hasFreeSlot: boolean;
  /** Every open pull request. */
  claimants: readonly Claimant[];
  room(analysis: Analysis): Promise<Room>;
  deliver(consignment: Consignment): Promise<Delivery>;
}
