package journey

import "time"

// Door is what a page shows of signing in and out.
type Door struct {
	URL string
	// Status is the HTTP status of the document.
	Status int
	// Document differs for each document that is loaded, and Sent is as in an Outline.
	Document string
	Sent     int
	// HasPopup says that there is a pop-up other than the current tab.
	HasPopup bool
	// Pending says that the page had not settled when time ran out.
	Pending bool
	// Form is the likeliest sign-in form, or nil. Forms that make or change an account are never taken for one.
	Form *DoorForm
	// Entries are the controls that lead to a sign-in, the likeliest first.
	Entries []DoorEntry
	// Banner is the button that puts a cookie banner or the like away, or nil.
	Banner *Target
	// ShowsExit says that a control to sign out can be seen, and HasExit that there is one, if only in a closed menu.
	ShowsExit, HasExit bool
	// HasPassword says that a password field can be seen, in whatever form.
	HasPassword bool
}

// DoorForm is one stage of a sign-in. A part that it lacks is nil.
type DoorForm struct {
	Username, Password, Code, Submit *Target
	// Sure says that its words or markup name it a sign-in, and not its shape alone.
	Sure bool
	// WantsMore says that it has an empty field that is none of the above.
	WantsMore bool
	// Action is the address that it is sent to, if it names one.
	Action string
	// Texts are the lines of the form and of the page's messages.
	Texts []string
}

// DoorEntry is a link or button that leads to a sign-in.
type DoorEntry struct {
	// Target is nil for a link in a closed menu.
	Target        *Target
	Name, Address string
	// Plain says that it is a bare "Log in", and not such as "Continue with Acme".
	Plain bool
}

// DoorQuery says how to look for a Door.
type DoorQuery struct {
	// Timeout is how long the page may take to settle. With none it is read as it is.
	Timeout time.Duration
	// Thorough waits for all that the check of an absence does.
	Thorough bool
}

// These patterns, which Go and JavaScript read alike, are for text in lower case.
const (
	// SignInWords are what a control to sign in is called.
	SignInWords = `(log|sign)[ _-]?(in|on)|anmelden|anmeldung|einloggen|(se |me )?connecter|connexion|s.identifier|iniciar sesi[oó]n|inicia sesi[oó]n|acceder|ingresar|entrar|` +
		`iniciar sessão|fazer login|accedi|inloggen|aanmelden|logga in|logg inn|log ind|kirjaudu( sisään)?|zaloguj( się)?|přihlásit( se)?|bejelentkezés|autentificare|` +
		`giriş( yap)?|oturum aç|войти|вход|увійти|σύνδεση|masuk|đăng nhập|ログイン|サインイン|登录|登入|로그인|تسجيل الدخول|התחברות`
	// SignOutWords are what a control to sign out is called.
	SignOutWords = `(log|sign)[ _-]?(out|off)|abmelden|ausloggen|(se |me )?déconnecter|déconnexion|cerrar sesi[oó]n|salir|sair|terminar sessão|esci|disconnetti|` +
		`uitloggen|afmelden|logga ut|logg ut|log ud|kirjaudu ulos|wyloguj( się)?|odhlásit( se)?|kijelentkezés|deconectare|ç[ıi]k[ıi]ş( yap)?|oturumu kapat|` +
		`выйти|выход|вийти|αποσύνδεση|keluar|đăng xuất|ログアウト|サインアウト|退出(登录)?|登出|로그아웃|تسجيل الخروج|התנתקות`
	// SignInAddress and SignOutAddress match the addresses of such pages, by the path's end or by a parameter.
	SignInAddress  = `^[^?]*/((log|sign)[_-]?(in|on)|sessions?/new)(\.\w+)?/?([?#;]|$)|[?&](do|action|act|page|view|mode)=(log|sign)[_-]?in(&|#|$)`
	SignOutAddress = `[/=](log|sign)[_-]?(out|off)(\.\w+)?/?([?&#;]|$)`
)
