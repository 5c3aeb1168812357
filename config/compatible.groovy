// japicmp takes a new attribute of an annotation for an abstract method, though with a default it breaks nobody.
jApiClasses.each { type ->
  type.methods.removeIf { method ->
    !method.oldMethod.present && method.newMethod.get().methodInfo2.getAttribute('AnnotationDefault') != null
  }
}
return jApiClasses
