// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

import static java.lang.constant.ConstantDescs.CD_Object;

import heapsampler.Check;
import heapsampler.Frame;
import heapsampler.Loader;
import heapsampler.Row;
import heapsampler.Rows;
import heapsampler.jit.Jit;
import heapsampler.jvmti.CallFrame;
import heapsampler.jvmti.Jni;
import heapsampler.jvmti.Stock;
import heapsampler.jvmti.Trace;
import heapsampler.jvmti.Traces;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.attribute.SourceFileAttribute;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A generated class whose samples check themselves. Its number is in the names of its class, method
 * and file. Its version, which redefinition changes, is the position and line of its allocation,
 * and the size of its product. A frame that the sampler took from another method breaks that rule.
 */
record Site(int number, Class<?> type, Function<Runnable, Object> instance) {
  /** The element class of the array that a site allocates. */
  public static final class Product {
    private Product() {}
  }

  static final int VERSIONS = 16;

  /** Not ASCII, and beyond 16 bits, where the JVM's UTF-8 differs from the standard's. */
  private static final String METHOD = "makeé𝒳";

  private static final MethodTypeDesc MAKE =
      MethodTypeDesc.of(CD_Object, ClassDesc.of("java.lang.Runnable"));
  private static final Pattern NAME = Pattern.compile("L?Generated(\\d+)(\\.0x\\p{XDigit}+)?;?");
  private static final int STEP = 4;
  private static final int FIRST_BCI = 8;
  private static final List<Long> SIZES =
      IntStream.range(0, VERSIONS).mapToObj(v -> Stock.sizeOf(new Object[STEP * v])).toList();
  private static final AtomicInteger NUMBERS = new AtomicInteger();

  static Site inOwnLoader() {
    return define(Loader::define);
  }

  static Site hidden() {
    return define(
        classFile -> {
          try {
            return MethodHandles.lookup().defineHiddenClass(classFile, true).lookupClass();
          } catch (IllegalAccessException e) {
            throw new AssertionError(e);
          }
        });
  }

  @SuppressWarnings("unchecked")
  private static Site define(Function<byte[], Class<?>> definer) {
    int number = NUMBERS.incrementAndGet();
    Class<?> type = definer.apply(classFile(number, number % VERSIONS));
    return new Site(number, type, (Function<Runnable, Object>) Jni.allocObject(type));
  }

  /** Runs the step in the site's method, which then allocates its product. */
  Object make(Runnable step) {
    return instance.apply(step);
  }

  Object make() {
    return make(() -> {});
  }

  List<Method> methods() {
    return Jit.methods(type, "apply", METHOD + number);
  }

  byte[] classFile(int version) {
    return classFile(number, version);
  }

  private static byte[] classFile(int number, int version) {
    ClassDesc self = ClassDesc.of("Generated" + number);
    ClassDesc runnable = MAKE.parameterType(0);
    Consumer<CodeBuilder> make =
        code -> {
          code.aload(0).invokeinterface(runnable, "run", ConstantDescs.MTD_void);
          IntStream.range(0, version).forEach(i -> code.nop());
          code.lineNumber(line(number, version))
              .bipush(STEP * version)
              .anewarray(ClassDesc.of(Product.class.getName()))
              .areturn();
        };
    Consumer<CodeBuilder> apply =
        code ->
            code.aload(1).checkcast(runnable).invokestatic(self, METHOD + number, MAKE).areturn();
    return ClassFile.of()
        .build(
            self,
            type ->
                type.withInterfaceSymbols(ClassDesc.of(Function.class.getName()))
                    .with(SourceFileAttribute.of("Generated" + number + ".java"))
                    .withMethodBody(METHOD + number, MAKE, ClassFile.ACC_STATIC, make)
                    .withMethodBody(
                        "apply",
                        MethodTypeDesc.of(CD_Object, CD_Object),
                        ClassFile.ACC_PUBLIC,
                        apply));
  }

  private static int line(int number, int version) {
    return 1 + number % 1000 * VERSIONS + version;
  }

  static int versionOf(long productSize) {
    return SIZES.indexOf(productSize);
  }

  static int numberOf(String className) {
    Matcher name = NAME.matcher(className);
    Check.that(name.matches(), className + " is no site");
    return Integer.parseInt(name.group(1));
  }

  /** Checks the frames of each product, and returns those samples. */
  static Traces verify(Traces traces) {
    Traces products = traces.of(Product[].class);
    for (Trace trace : products.list()) {
      CallFrame top = trace.top();
      int number = numberOf(top.classSignature());
      int version = versionOf(trace.size());
      CallFrame expected =
          new CallFrame(
              FIRST_BCI + version,
              top.methodId(),
              top.classSignature(),
              METHOD + number,
              MAKE.descriptorString(),
              "Generated" + number + ".java",
              line(number, version));
      Check.equal(expected, top, "frame");
      CallFrame caller = trace.frames().get(1);
      Check.equal(
          top.classSignature() + "apply", caller.classSignature() + caller.methodName(), "caller");
    }
    return products;
  }

  /** Checks the frames of each product, and returns those rows. */
  static Rows verify(Rows rows) {
    Rows products = rows.ofClass(Product[].class.getTypeName());
    for (Row row : products.where(row -> !row.names().contains("[folded]")).list()) {
      Frame top = row.stack().getFirst();
      String holder = top.name().substring(0, top.name().indexOf('.'));
      int number = numberOf(holder);
      Check.equal(
          List.of(holder + "." + METHOD + number, holder + ".apply"),
          row.names().subList(0, 2),
          "frames");
      Check.equal(holder + ".java", top.file(), "file");
      Check.equal(line(number, versionOf(row.number("bytes"))), top.line(), "line");
    }
    return products;
  }
}
