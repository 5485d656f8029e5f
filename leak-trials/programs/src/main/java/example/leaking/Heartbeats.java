// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.leaking;

import java.nio.ByteBuffer;
import java.util.Timer;
import java.util.TimerTask;
import org.heapsampler.trials.support.Traffic;

/** A connection's repeating timer task is not cancelled when the connection ends. */
final class Heartbeats {
  // holder: Heartbeats\.timer
  static final Timer timer = new Timer("heartbeat", true);

  static final class Connection extends TimerTask {
    final ByteBuffer frames = ByteBuffer.allocate(16_384); // leak

    @Override
    public void run() {
      frames.put(0, (byte) 1);
    }
  }

  public static void main(String[] args) {
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int i = 0; i < 3; i++) {
        timer.schedule(new Connection(), 2000, 2000);
        traffic.leaked(16_384);
      }
    }
  }
}
