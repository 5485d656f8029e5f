// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.heapsampler.api.HeapSamplerException;
import org.heapsampler.options.WrongOptionException;

/** Starts the agent. A wrong option ends the JVM; any other obstacle is one warning. */
public final class Agent {
  /** An application on the module path has only the modules that it asks for. */
  private static final List<String> MODULES = List.of("jdk.httpserver", "jdk.management");

  private Agent() {}

  /** Returns once the server listens and the recording runs, or has failed to. */
  public static void start(String options, Instrumentation instrumentation)
      throws InterruptedException {
    // The server's threads take their daemon status and class loader from the one that makes them.
    FutureTask<String> startup =
        new FutureTask<>(() -> serve(AgentOptions.parse(options), instrumentation));
    Workers.daemon("startup", startup).start();
    try {
      log("serving " + startup.get());
    } catch (ExecutionException e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      if (isWrongOption(cause)) {
        log("error: " + cause.getMessage());
        System.exit(1);
      }
      boolean explained = cause instanceof HeapSamplerException || cause instanceof IOException;
      log(
          "warning: "
              + (explained ? cause.getMessage() : cause + ".")
              + " The application runs on without the agent.");
    }
  }

  private static void log(String message) {
    System.err.println("heapsampler-agent: " + message);
  }

  private static String serve(AgentOptions options, Instrumentation instrumentation)
      throws IOException, ReflectiveOperationException {
    if (!MODULES.stream().allMatch(name -> ModuleLayer.boot().findModule(name).isPresent())) {
      throw new IOException("The JVM needs --add-modules " + String.join(",", MODULES) + ".");
    }
    return Server.start(options, instrumentation);
  }

  private static boolean isWrongOption(Throwable failure) {
    return failure instanceof WrongOptionException
        || (failure instanceof HeapSamplerException refusal
            && refusal.reason() == HeapSamplerException.Reason.BAD_ARGUMENT);
  }
}
