// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.ClassFile;
import java.lang.classfile.attribute.SourceFileAttribute;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;

/**
 * A class made at run time, whose names need not be Java identifiers. Its one static method returns
 * a new instance of it, allocated in line {@link #LINE} of {@link #SOURCE_FILE}.
 */
public record Generated(String className, String methodName) {
  public static final int LINE = 7;
  public static final String SOURCE_FILE = "Généré.kt";

  public byte[] bytes() {
    ClassDesc self = ClassDesc.of(className);
    return ClassFile.of()
        .build(
            self,
            type ->
                type.with(SourceFileAttribute.of(SOURCE_FILE))
                    .withMethodBody(
                        INIT_NAME,
                        MTD_void,
                        ClassFile.ACC_PRIVATE,
                        code ->
                            code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void).return_())
                    .withMethodBody(
                        methodName,
                        MethodTypeDesc.of(CD_Object),
                        ClassFile.ACC_PUBLIC | ClassFile.ACC_STATIC,
                        code ->
                            code.lineNumber(LINE)
                                .new_(self)
                                .dup()
                                .invokespecial(self, INIT_NAME, MTD_void)
                                .areturn()));
  }

  /** Defines the class in a loader of its own, and calls its method. */
  public Object newInstance() {
    return call(Loader.define(bytes()));
  }

  public Object call(Class<?> defined) {
    try {
      return defined.getMethod(methodName).invoke(null);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(className, e);
    }
  }
}
