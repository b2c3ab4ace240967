class Wrapper {
    static void main(String[] arguments) {
        def script = new GroovyShell(new Binding([vars: readVariables()])).parse(new File(arguments[0]).getText("UTF-8"), "Step.groovy")
        write(arguments[1], "")
        try {
            succeed(arguments[1], script.run())
        } catch (Throwable error) {
            fail(arguments[1], error)
        }
    }

/*SHARED*/
}
