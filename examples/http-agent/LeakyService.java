// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

import java.util.ArrayList;
import java.util.List;

/** Stands in for a service: it handles a request every 10 ms, and never ends a session. */
@SuppressWarnings("DefaultPackage")
final class LeakyService {
  private static final List<byte[]> SESSIONS = new ArrayList<>();

  private LeakyService() {}

  public static void main(String[] arguments) throws InterruptedException {
    while (SESSIONS.size() < 6000) {
      openSession();
      Thread.sleep(10);
    }
  }

  private static void openSession() {
    SESSIONS.add(new byte[32 * 1024]);
  }
}
