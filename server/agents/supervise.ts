import { Cause, Effect, Schedule } from "effect";
import type { Claim } from "../../events/peers.ts";
import { isStorageFault } from "../../events/store.ts";
import { isActive } from "../../projections/canvas/runs.ts";
import { clip } from "../../projections/values/excerpt.ts";
import { LIMITS } from "../../schema/limits.ts";
import { Refused } from "../../schema/refusal.ts";
import { MODEL, OUTSIDE, type Run } from "../../schema/run.ts";
import type { ProjectSession } from "../core/bridge/session.ts";
import { attempt, toError } from "../platform/effects.ts";
import { driveModel } from "./drivers/model.ts";
import { driveOutside } from "./drivers/outside.ts";
import { driveScript } from "./drivers/script.ts";
import { type AgentServices, RunSession } from "./session/run-session.ts";

/** A driver that could not read starts again from the journal, as it would after a crash. */
const THROUGH_AN_OUTAGE = { schedule: Schedule.spaced("1 second"), times: 60, while: isStorageFault };

export const acquireSession = ({ bridge }: AgentServices, project: string, account: string) =>
  Effect.acquireRelease(
    attempt(() => bridge.openSession({ account, project }, project)),
    (projectSession) => Effect.sync(() => projectSession.close()),
  );

function drive(session: RunSession): Effect.Effect<void, Error> {
  const { driver } = session.run;
  if (driver === MODEL) return driveModel(session);
  if (driver === OUTSIDE) return driveOutside(session);
  const script = session.services.registry.scripts.get(driver);
  return script ? driveScript(session, script) : Effect.fail(new Error(`This server has no strategy "${driver}".`));
}

/** Drives the run until it ends, is ended by someone else, or loses its grant. `host` is the administrator's seat. */
export function superviseRun(
  services: AgentServices,
  host: ProjectSession,
  run: Run,
  claim: Claim,
): Effect.Effect<void> {
  const project = host.room.id;
  const driven = Effect.gen(function* () {
    const opening = Effect.gen(function* () {
      const projectSession = yield* acquireSession(services, project, run.actor);
      return yield* Effect.acquireRelease(
        attempt(() => RunSession.open(services, projectSession, run, claim)),
        (session) => Effect.sync(() => session.close()),
      );
    });
    const session = yield* Effect.retry(opening, THROUGH_AN_OUTAGE);
    session.presence.show();
    const evicted = Effect.async<never, Error>((resume) =>
      session.projectSession.watch((why) => resume(Effect.fail(new Refused(why)))),
    );
    const over = Effect.raceFirst(
      session.until(() => !isActive(session.run)),
      evicted,
    );
    yield* Effect.raceFirst(Effect.retry(drive(session), THROUGH_AN_OUTAGE), over).pipe(
      Effect.catchAll((error) => Effect.mapError(session.end("failed", error.message), () => error)),
    );
  });
  // A run that has lost its grant cannot record even its own end.
  return Effect.catchAllCause(driven, (cause) => {
    if (Cause.isDie(cause)) services.log.error({ err: Cause.squash(cause), project, run: run.id }, "A run crashed");
    const reason = clip(toError(Cause.squash(cause)).message, LIMITS.labelLength);
    const ending = { type: "run.ended", data: { run: run.id, status: "failed", reason } } as const;
    return Effect.ignore(attempt(() => host.commit(() => ({ events: [ending] }), claim)));
  }).pipe(Effect.scoped);
}
