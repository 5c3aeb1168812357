package dev.weir.internal.config.annotation;

import java.util.List;
import java.util.regex.Pattern;

/** Tells the methods that answer a request from those that such a method calls. */
final class Handlers {
  private static final Pattern CONTROLLER =
      Pattern.compile(
          "org\\.springframework\\..*\\.(Rest)?Controller|(jakarta|javax)\\.ws\\.rs\\.Path");
  private static final Pattern MAPPING =
      Pattern.compile(
          "org\\.springframework\\.web\\..*(Mapping|Exchange)|(jakarta|javax)\\.ws\\.rs\\.[A-Z]+");
  private static final Pattern SERVLET_METHOD =
      Pattern.compile(
          "(service|do(Get|Head|Post|Put|Patch|Delete))\\(L[\\w/]+/HttpServletRequest;L[\\w/]+/HttpServletResponse;\\)V");

  private Handlers() {}

  /**
   * Whether a method is a servlet's, or a mapped one of a controller or a resource. A client's
   * interface, such as Feign's, has the same mappings, but no body.
   *
   * @param declarations the method, and those that it overrides
   * @param types its class and all supertypes
   */
  static boolean include(List<Declaration> declarations, List<TypeInfo> types) {
    MethodInfo own = declarations.get(0).method();
    if (SERVLET_METHOD.matcher(own.name() + own.descriptor()).matches()) {
      return types.stream().anyMatch(type -> type.name().endsWith(".http.HttpServlet"));
    }
    return !own.isAbstract()
        && declarations.stream().anyMatch(each -> has(each.method().annotations(), MAPPING))
        && types.stream().anyMatch(type -> has(type.annotations(), CONTROLLER));
  }

  private static boolean has(List<AnnotationInfo> annotations, Pattern kind) {
    return annotations.stream().anyMatch(annotation -> kind.matcher(annotation.type()).matches());
  }
}
