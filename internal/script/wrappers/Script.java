import java.util.*; /*IMPORTS*/ public class Script { static Object run(Map<String, String> vars) throws Throwable { if (true) { /*CODE*/
        }
        return null;
    }

    public static void main(String[] arguments) throws Exception {
        Map<String, String> vars = readVariables();
        write(arguments[1], "");
        try {
            succeed(arguments[1], run(vars));
        } catch (Throwable error) {
            fail(arguments[1], error);
        }
    }

/*SHARED*/
}
