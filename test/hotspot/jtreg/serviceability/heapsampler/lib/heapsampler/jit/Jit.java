// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler.jit;

import heapsampler.Check;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import jdk.test.whitebox.WhiteBox;

/** Steers the compilers. Needs the WhiteBox API. */
public final class Jit {
  public static final int INTERPRETER = 0;
  public static final int C1 = 1;
  public static final int C1_PROFILING = 3;
  public static final int C2 = 4;

  public static final WhiteBox WHITE_BOX = WhiteBox.getWhiteBox();

  private Jit() {}

  public static List<Method> methods(Class<?> type, String... names) {
    List<Method> methods =
        Arrays.stream(type.getDeclaredMethods())
            .filter(method -> List.of(names).contains(method.getName()))
            .toList();
    Check.equal(names.length, methods.size(), "methods of " + type);
    return methods;
  }

  /** Throws the methods' code away and asks for new code, which the JVM may replace at any time. */
  public static void recompile(List<Method> methods, int level) {
    for (Method method : methods) {
      WHITE_BOX.deoptimizeMethod(method);
      if (level != INTERPRETER && WHITE_BOX.isMethodCompilable(method, level)) {
        WHITE_BOX.enqueueMethodForCompilation(method, level);
      }
    }
    Check.eventually(
        () -> methods.stream().noneMatch(WHITE_BOX::isMethodQueuedForCompilation), "compilation");
  }

  public static void checkLevel(List<Method> methods, int level) {
    for (Method method : methods) {
      Check.equal(level, WHITE_BOX.getMethodCompilationLevel(method), "level of " + method);
    }
  }
}
