// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler;

/** A recording in this JVM. */
public record Recording(String name) implements AutoCloseable {
  /** Starts a recording named "test". */
  public static Recording start(String options) {
    return start("test", options);
  }

  public static Recording start(String name, String options) {
    Commands.start("name=" + name + " " + options);
    return new Recording(name);
  }

  /** Starts a recording, runs the work and stops, so that reading it adds no samples. */
  public static Recording of(String options, Runnable work) {
    Recording recording = start(options);
    try {
      work.run();
    } catch (RuntimeException | Error e) {
      recording.close();
      throw e;
    }
    recording.stop();
    return recording;
  }

  /** The profile after a whole-heap collection. */
  public Profile dump() {
    return dump("");
  }

  public Profile dump(String options) {
    return Profile.parseDump(Commands.dump("name=" + name + " file=- " + options));
  }

  /** The profile as it stands, with no collection. */
  public Profile peek() {
    return dump("gc=false");
  }

  public Fields status() {
    return Commands.status().recording(name);
  }

  public void awaitState(String state) {
    Check.eventually(() -> status().text("state").equals(state), "state " + state);
  }

  public void stop() {
    Commands.stop("name=" + name);
  }

  @Override
  public void close() {
    Commands.close("name=" + name);
  }
}
