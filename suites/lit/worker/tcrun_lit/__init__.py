"""A long-lived lit, which takes its tests from the engine. runner/engine/worker/session.h has the messages."""
