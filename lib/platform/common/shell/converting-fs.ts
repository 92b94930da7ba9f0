import { MountableFs, type ByteString, type FileContent, type IFileSystem } from "just-bash";
import { textOf, toByteString, type Encoding } from "./content";

export interface Conversion {
  read(bytes: Uint8Array): Uint8Array;
  write(content: FileContent, encoding: Encoding | undefined): Uint8Array;
  /** Hears of each write that fails. */
  onWriteError?(error: Error): void;
}

/** A view of a file system that converts what is read and written. Copies and moves pass as they are. */
export class ConvertingFs extends MountableFs {
  constructor(
    base: IFileSystem,
    private readonly conversion: Conversion,
  ) {
    super({ base });
  }

  override async readFileBuffer(path: string): Promise<Uint8Array> {
    return this.conversion.read(await super.readFileBuffer(path));
  }

  override async readFile(path: string, encoding?: Encoding): Promise<string> {
    return textOf(await this.readFileBuffer(path), encoding);
  }

  override async readFileBytes(path: string): Promise<ByteString> {
    return toByteString(await this.readFileBuffer(path));
  }

  override async writeFile(path: string, content: FileContent, encoding?: Encoding): Promise<void> {
    await super.writeFile(path, this.conversion.write(content, encoding)).catch(this.report);
  }

  override async appendFile(
    path: string,
    content: FileContent,
    encoding?: Encoding,
  ): Promise<void> {
    await super.appendFile(path, this.conversion.write(content, encoding)).catch(this.report);
  }

  private readonly report = (error: Error): never => {
    this.conversion.onWriteError?.(error);
    throw error;
  };
}
