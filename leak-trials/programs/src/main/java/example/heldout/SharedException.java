// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.heldout;

import java.io.IOException;
import org.heapsampler.trials.support.Traffic;

/** One preallocated exception is thrown for every closed channel and collects suppressed ones. */
final class SharedException {
  // holder: SharedException\.CLOSED|Throwable\.suppressedExceptions
  @SuppressWarnings("StaticAssignmentOfThrowable")
  static final IOException CLOSED = new IOException("channel closed");

  static final class Exchange implements AutoCloseable {
    final long id;

    Exchange(long id) {
      this.id = id;
    }

    @SuppressWarnings("DoNotCallSuggester") // A write that always fails is what causes the leak.
    void write() throws IOException {
      throw CLOSED;
    }

    @Override
    public void close() throws IOException {
      throw new IOException("could not flush exchange " + id); // leak
    }
  }

  static boolean respond(long id) {
    try (Exchange exchange = new Exchange(id)) {
      exchange.write();
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  public static void main(String[] args) {
    long id = 0;
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int i = 0; i < 45; i++) {
        if (!respond(id++)) {
          traffic.leaked(790);
        }
      }
    }
  }
}
