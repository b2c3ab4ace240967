package project

// ProjectSchema is the JSON Schema of approxima.yaml.
func ProjectSchema() []byte {
	mayBeBare := schema{"type": []string{"object", "null"}}
	variables := mapOf(optionalSchema).about("Values for $NAME in steps.", schema{"COUPON": "SPRING10"})
	secrets := wordsSchema.about("Names of environment variables whose values are hidden in all that is recorded.", []string{"PASSWORD"})
	environment := objectOf(environmentKeys, map[string]schema{
		"url":       sentenceSchema.about("The app's base URL.", "http://localhost:3000"),
		"variables": variables,
		"secrets":   secrets,
		"basic_auth": objectOf([]string{"username", "password"}, map[string]schema{
			"username": optionalSchema.about("The user's name.", "team"),
			"password": optionalSchema.about("A variable, or the password itself.", "$PREVIEW_PASSWORD"),
		}).about("HTTP basic authentication, sent to the app's hosts only."),
		"headers":     mapOf(optionalSchema).about("Headers sent to the app's hosts only.", schema{"Authorization": "Bearer $TOKEN"}),
		"proxy":       optionalSchema.about("An http, https or socks5 proxy.", "http://proxy.example.com:3128"),
		"self_signed": flagSchema.about("Accept certificates that nobody vouches for."),
	})
	credential := objectOf(credentialKeys, map[string]schema{
		"login":        optionalSchema.about("The sign-in page: a path or a whole address.", "/login"),
		"skill":        optionalSchema.about("A skill that signs in, with $USERNAME, $PASSWORD and $TOTP.", "Sign in"),
		"username":     optionalSchema.about("The account's name.", "$EMAIL"),
		"password":     optionalSchema.about("A variable, or the password itself.", "$PASSWORD"),
		"totp":         optionalSchema.about("The authenticator's secret, in base32 or as an otpauth:// address.", "$TOTP_SECRET"),
		"check":        optionalSchema.about("A sentence that holds on any page only while signed in.", `The "Sign out" link is visible`),
		"hosts":        wordsSchema.about("The identity provider's hosts, which may receive this credential's secrets."),
		"max_sessions": schema{"type": "integer"}.about("How many journeys may use it at once.", 1),
	})
	listed := objectOf([]string{"journey", "credential"}, map[string]schema{
		"journey":    textSchema.about("A path from this file's folder.", "journeys/buy.yaml"),
		"credential": optionalSchema.about("The credential to use in place of the journey's own."),
	})
	notification := objectOf(notificationKeys, map[string]schema{
		"when":    schema{"enum": []string{"always", "change", "failure"}}.about("After which runs. Left out, those that fail."),
		"email":   wordsSchema.about("Addresses to write to.", []string{"qa@example.com"}),
		"webhook": optionalSchema.about("An address to post to.", "$SLACK_WEBHOOK"),
		"secret":  optionalSchema.about("Signs what is posted.", "$WEBHOOK_SECRET"),
	})
	suite := objectOf(suiteKeys, map[string]schema{
		"journeys":    oneOrMore(schema{"anyOf": []schema{optionalSchema, listed}}).about("Paths from this file's folder, in the order to run them."),
		"tags":        wordsSchema.about("The journeys with any of these tags belong to it too.", []string{"smoke"}),
		"environment": optionalSchema.about("Where it runs. Left out, the first environment."),
		"schedule":    optionalSchema.about("When a server runs it: five cron fields, or such as @daily.", "0 3 * * 1-5"),
		"timezone":    sentenceSchema.about("The schedule's time zone. Left out, UTC.", "Europe/Paris"),
		"paused":      flagSchema.about("Keep the schedule without running it."),
		"notify":      oneOrMore(notification.with(mayBeBare)).about("Who is told of its results."),
	})
	return objectOf(projectKeys, limitSchemas(map[string]schema{
		"name":          optionalSchema.about("The app's name.", "Shop"),
		"environments":  mapOf(environment.with(mayBeBare)).about("Where the app runs, by name. The first is the default."),
		"variables":     variables,
		"secrets":       secrets,
		"inbox":         textSchema.about("The loopback address on which a run catches the app's email.", "127.0.0.1:1025"),
		"allowed_hosts": wordsSchema.about("Other hosts that journeys may open and type secrets on.", []string{"login.example.com"}),
		"worker_label":  textSchema.about("On a server with workers, the label of those that may run the app's journeys.", "eu-west"),
		"credentials":   mapOf(credential.with(mayBeBare)).about("Accounts that journeys start signed in with, by name."),
		"browsers":      mapOf(textSchema).about("Addresses of remote browsers, by the name that --browser takes.", schema{"grid": "http://grid.example.com:4444"}),
		"suites":        mapOf(suite.with(mayBeBare)).about("Selections of journeys, by name."),
	})).with(mayBeBare).published("An Approxima project")
}
