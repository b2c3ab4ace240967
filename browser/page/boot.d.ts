/** The closure that the page scripts are joined into. Calling it starts them afresh. */
declare function boot(): void;
