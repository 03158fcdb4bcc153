import { afterAll } from "vitest";
import { removeScratch } from "./support.ts";

afterAll(removeScratch);
