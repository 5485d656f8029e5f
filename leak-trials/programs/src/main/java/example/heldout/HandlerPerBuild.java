// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.heldout;

import java.nio.CharBuffer;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.heapsampler.trials.support.Traffic;

/** Each build adds a buffering handler to a shared logger, and closes it without removing it. */
final class HandlerPerBuild {
  static final class BuildLog extends Handler {
    final CharBuffer text = CharBuffer.allocate(131_072); // leak
    boolean closed;

    @Override
    public void publish(LogRecord entry) {
      if (!closed) {
        text.put(entry.getMessage());
      }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {
      closed = true;
    }
  }

  // holder: HandlerPerBuild\.logger|Logger\$ConfigurationData\.handlers
  static final Logger logger = Logger.getLogger("builds");

  public static void main(String[] args) {
    logger.setUseParentHandlers(false);
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      if (traffic.tick() % 4 == 0) {
        BuildLog log = new BuildLog(); // leak
        logger.addHandler(log);
        logger.info("build finished");
        log.close();
        traffic.leaked(262_144);
      }
    }
  }
}
