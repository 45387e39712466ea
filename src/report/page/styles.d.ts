/** The build gathers every imported style sheet into the page. */
declare module "*.css";
